"""Ruby: the Gemfile, gemspecs and Rake."""

from collections.abc import Iterator

from killick.onboarding.folder import Folder
from killick.onboarding.proposals import Proposal, Topic

_QUOTED = r"""["']([^"']+)["']"""
_RAKE = "bundle exec rake test"
# A file, what in it shows that a command works, and the command.
_TEST_COMMANDS = (
    (".rspec", "", "bundle exec rspec"),
    ("test/test_helper.rb", r"rails/test_help", "bin/rails test"),
    ("Rakefile", r"""TestTask\.(?:new|create)(?:\(?\s*[:"']test["']?[)\s]|\s+do|\s*$)""", _RAKE),
    ("Rakefile", r"""^task\s+[:"']?test(?:["']|:?\s)""", _RAKE),
)


def propose(folder: Folder) -> Iterator[Proposal]:
    if not folder.text("Gemfile"):
        return
    for gemspec in folder.files("*.gemspec")[:1]:
        pattern = rf"required_ruby_version\s*=\s*{_QUOTED}"
        yield from folder.line(Topic.TOOLCHAIN, gemspec, pattern, "The gem needs Ruby `{}`")
    for pattern, claim in (
        (rf"^ruby\s+{_QUOTED}", "Bundler asks for Ruby `{}`"),
        (rf"""^gem\s+["']rails["'],\s*{_QUOTED}""", "The application uses Rails `{}`"),
    ):
        yield from folder.line(Topic.TOOLCHAIN, "Gemfile", pattern, claim)
    for name, pattern, command in _TEST_COMMANDS:
        if anchor := folder.sign(name, pattern):
            claim = f"Run the Ruby tests with `{command}`"
            yield folder.proposal(Topic.TEST, claim, "Gemfile", "test", anchor)
            break
    for topic, name, claim in (
        (Topic.LINT, ".rubocop.yml", "Lint Ruby with `bundle exec rubocop`"),
        (Topic.ENTRY, "bin/rails", "Start the application with `bin/rails server`"),
    ):
        if anchor := folder.sign(name):
            yield folder.proposal(topic, claim, name, "", anchor)
