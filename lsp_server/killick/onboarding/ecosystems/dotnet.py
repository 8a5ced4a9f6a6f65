"""C# and F#: global.json, solutions and project files."""

from collections.abc import Iterator

from killick.onboarding.folder import Folder
from killick.onboarding.proposals import Proposal, Topic

_PROJECTS = ("*.[cf]sproj", "src/*/*.[cf]sproj", "*/*.[cf]sproj")
_MOST_PROJECTS = 2


def propose(folder: Folder) -> Iterator[Proposal]:
    claim = "The build asks for .NET SDK `{}`"
    yield from folder.setting(Topic.TOOLCHAIN, "global.json", "sdk.version", claim)
    if not (solutions := folder.files("*.sln", "*.slnx", "*.[cf]sproj")):
        return
    name, anchor = solutions[0], folder.exists(solutions[0])
    yield folder.proposal(Topic.BUILD, f"Build with `dotnet build {name}`", name, "build", anchor)
    if "test" in folder.text(name).lower():
        claim = f"Run the tests with `dotnet test {name}`"
        yield folder.proposal(Topic.TEST, claim, name, "test", anchor)
    projects = [each for each in folder.files(*_PROJECTS) if "test" not in each.lower()]
    for project in [*folder.files("Directory.Build.props"), *projects[:_MOST_PROJECTS]]:
        # Several such elements add up, under conditions that only MSBuild can judge.
        if folder.text(project).count("<TargetFramework") == 1:
            pattern, claim = r"<TargetFrameworks?>([^<$]+)<", f"{project} targets `{{}}`"
            yield from folder.line(Topic.TOOLCHAIN, project, pattern, claim)
        if program := folder.sign(project, r'<OutputType>(?:Win)?Exe<|"Microsoft\.NET\.Sdk\.Web"'):
            claim = f"Run the program with `dotnet run --project {project}`"
            yield folder.proposal(Topic.ENTRY, claim, project, "run", program)
