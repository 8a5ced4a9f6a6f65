/** The bundled wheel, installed in a virtual environment of the extension's own. */

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import * as path from "node:path";
import { type LogOutputChannel } from "vscode";
import { IS_WINDOWS, type Program, type Programs } from "./programs";

const PREFIX = "server-";
/** Written last, so that an interrupted installation is never taken for a finished one. */
const READY = "ready";
const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const PYTHON_CHECK = "import sys, ensurepip, venv; sys.exit(sys.version_info < (3, 11))";

export class PrivateEnvironment {
  constructor(
    private readonly bundle: string,
    private readonly storage: string,
    private readonly programs: Programs,
    private readonly log: LogOutputChannel,
  ) {}

  get wheel(): string {
    const name = fs.readdirSync(this.bundle).find((each) => each.endsWith(".whl"));
    if (!name) throw new Error("This build has no bundled server. Build it with `make vsix`.");
    return path.join(this.bundle, name);
  }

  /** Whether the user has agreed to an installation before, of this wheel or an earlier one. */
  get wasInstalled(): boolean {
    return this.installations().length > 0;
  }

  server(): Program | undefined {
    const folder = this.installations().find((each) => each.startsWith(this.stem()));
    return folder === undefined ? undefined : pythonIn(folder, "killick");
  }

  /** A failure's message tells the user what to do. */
  async install(report: (step: string) => void, signal: AbortSignal): Promise<void> {
    const [stem, older] = [this.stem(), this.installations()];
    const python = await this.findPython(signal);
    // Each attempt has a folder to itself, since two windows may install at once.
    const folder = await fs.promises.mkdtemp(stem);
    try {
      report("making a Python environment");
      await this.step(
        python,
        ["-m", "venv", folder],
        signal,
        (cause) =>
          `${python.command} could not make a virtual environment (${cause}). Check that ${this.storage} is writable and has room, then try again.`,
      );
      report("downloading its dependencies");
      const install = ["install", "--no-input", "--disable-pip-version-check", "--prefer-binary"];
      await this.step(
        pythonIn(folder, "pip"),
        [...install, this.wheel],
        signal,
        (cause) =>
          `pip could not install the server's dependencies (${cause}). Check your network, proxy and pip index, then try again.`,
      );
      await fs.promises.writeFile(path.join(folder, READY), "");
    } catch (error) {
      await this.remove(folder);
      throw error;
    }
    await Promise.all(older.map((each) => this.remove(each)));
  }

  private async findPython(signal: AbortSignal): Promise<Program> {
    for (const command of PYTHONS.flatMap((name) => this.programs.onPath(name) ?? [])) {
      const python = { command, args: ["-I"] };
      try {
        await this.programs.run(python, ["-c", PYTHON_CHECK], signal);
        return python;
      } catch {
        signal.throwIfAborted();
        this.log.info(`${command} is older than 3.11, or lacks venv`);
      }
    }
    throw new Error(
      "There is no Python 3.11 or later on PATH. Install it (on Debian and Ubuntu, with python3-venv), restart VS Code, and try again.",
    );
  }

  private async step(
    program: Program,
    args: string[],
    signal: AbortSignal,
    advice: (cause: string) => string,
  ): Promise<void> {
    this.log.info([program.command, ...program.args, ...args].join(" "));
    try {
      this.log.info(await this.programs.run(program, args, signal));
    } catch (error) {
      this.log.error(String(error));
      const lastLine = String(error).trim().split("\n").at(-1) ?? "";
      throw new Error(advice(lastLine.replace(/^error: /i, "")), { cause: error });
    }
  }

  /** How the folders of this very wheel begin. Two builds can have one version number. */
  private stem(): string {
    const digest = createHash("sha256").update(fs.readFileSync(this.wheel)).digest("hex");
    return path.join(this.storage, `${PREFIX}${digest.slice(0, 8)}-`);
  }

  private installations(): string[] {
    return (fs.existsSync(this.storage) ? fs.readdirSync(this.storage) : [])
      .filter((name) => name.startsWith(PREFIX))
      .map((name) => path.join(this.storage, name))
      .filter((folder) => fs.existsSync(path.join(folder, READY)));
  }

  /** Windows refuses while another window runs from the folder, which is no reason to fail. */
  private async remove(folder: string): Promise<void> {
    await fs.promises.rm(folder, { recursive: true, force: true }).catch((error: unknown) => {
      this.log.warn(String(error));
    });
  }
}

/** `-I` keeps the current folder and PYTHONPATH from supplying modules. */
function pythonIn(environment: string, module: string): Program {
  const python = IS_WINDOWS ? ["Scripts", "python.exe"] : ["bin", "python"];
  return { command: path.join(environment, ...python), args: ["-I", "-m", module] };
}
