-- Plays one scene in Neovim, as its user would, and writes down what they saw.

local PATIENCE_MS = 1000 * tonumber(vim.env.PATIENCE_SECONDS)
local seen = {}

local function eventually(what, condition)
  local value
  local function holds()
    value = condition()
    return value and true or false
  end
  assert(vim.wait(PATIENCE_MS, holds, 50), "never saw " .. what)
  return value
end

local function attached()
  eventually("the server attach", function()
    return vim.lsp.get_clients({ bufnr = 0, name = "killick" })[1]
  end)
end

local function go_to(text)
  assert(vim.fn.search("\\V" .. text, "cw") > 0, "no " .. text)
end

local function warning()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN })[1]
end

local function break_the_cap()
  go_to("30")
  vim.cmd.normal("ciw50")
  local found = eventually("a warning", warning)
  seen.warning = { line = vim.fn.getline(found.lnum + 1), message = found.message }
end

local function cleared()
  eventually("the warning clear", function()
    return not warning()
  end)
end

local function hover()
  vim.lsp.buf.hover()
  local window = eventually("a hover", function()
    return vim.b.lsp_floating_preview
  end)
  local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)
  vim.api.nvim_win_close(window, true)
  return table.concat(lines, "\n")
end

local function take_action(title)
  local menu
  vim.ui.select = function(items, _, choose)
    menu = { items = vim.iter(items), choose = choose }
  end
  vim.lsp.buf.code_action()
  eventually("code actions", function()
    return menu
  end)
  local item = menu.items:find(function(each)
    return vim.startswith(each.action.title, title)
  end)
  menu.choose((assert(item, "no action " .. title)))
end

local function finish_draft(claim, action)
  eventually("a draft", function()
    return vim.fn.expand("%:t"):find("^draft%-")
  end)
  attached()
  local draft = vim.fn.expand("%:p")
  seen.cursor_line = vim.fn.getline(".")
  vim.fn.setline(".", ("claim: %q"):format(claim))
  take_action(action)
  eventually("the draft go", function()
    return not vim.uv.fs_stat(draft)
  end)
  seen.servers = #vim.lsp.get_clients()
end

local scenes = {}

function scenes.quick_fix()
  break_the_cap()
  seen.hover = hover()
  take_action("Supersede with")
  cleared()
end

function scenes.remember()
  go_to("return round")
  take_action("Remember")
  finish_draft(vim.env.CLAIM, "Remember this draft")
end

function scenes.supersede()
  local cart = vim.api.nvim_get_current_buf()
  break_the_cap()
  take_action("Reword")
  finish_draft(vim.env.CLAIM, "Supersede with this draft")
  vim.api.nvim_set_current_buf(cart)
  cleared()
end

function scenes.doubts()
  local cart = vim.api.nvim_get_current_buf()
  seen.hints = eventually("a hint", function()
    return vim.diagnostic.count(cart)[vim.diagnostic.severity.HINT]
  end)
  go_to("return round")
  take_action("Show what changed")
  eventually("the page", function()
    return vim.fn.expand("%:t"):find("^changes%-")
  end)
  attached()
  seen.page = table.concat(vim.fn.getline(1, "$"), "\n")
  take_action("Still true: all")
  eventually("the hint clear", function()
    return #vim.diagnostic.get(cart) == 0
  end)
end

function scenes.checkout()
  go_to("total(")
  seen.before = hover()
  assert(os.rename(vim.fn.expand("%:p"), "shop/basket.py"))
  local mark = eventually("a mark", function()
    return vim.diagnostic.get()[1]
  end)
  seen.file = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(mark.bufnr), ":.")
  seen.message, seen.count = mark.message, #vim.diagnostic.get()
end

function scenes.deletion()
  go_to("def total")
  vim.cmd(".,/return round/delete")
  local found = eventually("a warning", warning)
  seen.line, seen.count = vim.fn.getline(found.lnum + 1), #vim.diagnostic.get()
  vim.fn.cursor(found.lnum + 1, 1)
  take_action("Retract")
  cleared()
end

function scenes.link()
  vim.cmd.edit("AGENTS.md")
  attached()
  eventually("two warnings", function()
    return #vim.diagnostic.get(0) == 2
  end)
  go_to("docs/design.md")
  take_action("Change")
  seen.left = eventually("one warning", function()
    local all = vim.diagnostic.get(0)
    return #all == 1 and all[1].message
  end)
  seen.line = vim.fn.getline(".")
end

local ok, failure = xpcall(function()
  attached()
  scenes[vim.env.SCENE]()
end, debug.traceback)
io.stdout:write(ok and vim.json.encode(seen) or failure)
vim.cmd(ok and "qall!" or "cquit!")
