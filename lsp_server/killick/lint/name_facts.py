"""Whether a name or a task that git never saw is told as this project's, and so must exist."""

from killick.lint.inquiry import Inquiry
from killick.lint.references import Reference, is_spelled_as_code
from killick.lint.tasks import may_define_unseen, runner_of
from killick.lint.wording import may_be_foreign, may_be_planned, may_stand_in


class NameFacts:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry, self.resolver = inquiry, inquiry.resolver

    def tells_of_name(self, name: Reference) -> bool:
        if name.parts[1:] or not is_spelled_as_code(name.text) or not self._is_stated(name):
            return False
        if self.resolver.is_mentioned(name.text):
            return False
        if name.text.isupper() and "_" in name.text and self._is_among_our_settings(name):
            return True
        return not (name.text.islower() and may_be_foreign(name)) and self._is_among_declared(name)

    def tells_of_member(self, name: Reference) -> bool:
        """For `Cart.apply_coupon`, where the project declares `Cart` and all that it inherits."""
        leaf = name.parts[-1]
        is_stated = is_spelled_as_code(leaf) and self._is_stated(name)
        return is_stated and not self.resolver.is_mentioned(leaf)

    def tells_of_task(self, task: Reference) -> bool:
        """Whether it is run among tasks that the project defines, and nothing may supply it."""
        runner = task.meaning.partition(" ")[0]
        # `pnpm tsc` and `bun run tsc` also run the program of a package.
        is_script = ":" in task.text or self.inquiry.lead_of(task).endswith("npm run ")
        if (runner == "npm" and not is_script) or not self._is_stated(task):
            return False
        files = [each for each in self.resolver.task_files if runner_of(each.path) == runner]
        if any(may_define_unseen(each, task.text) for each in files):
            return False
        near = {e.meaning for e in self.inquiry.beside(task, 6) if e.meaning.startswith(runner)}
        defined = sum(any(self.resolver.tasks(each)) for each in near)
        return defined >= max(2, len(near) / 2)

    def _is_stated(self, reference: Reference) -> bool:
        wording = self.inquiry.wording(reference)
        is_doubtful = may_stand_in(reference) or may_be_planned(reference) or wording.allows_absence
        return bool(self.inquiry.past.head) and wording.may_be_english and not is_doubtful

    def _is_among_our_settings(self, name: Reference) -> bool:
        """Whether a `SHOP_TAX_RATE` stands among variables that the code reads."""
        # A program may join the name from a prefix and `tax_rate`, or `taxRate`.
        first, last = name.text.lower().split("_")[-2:]
        tails = f"{first}_{last}", f"{first}_{last}".upper(), first + last.title()
        if any(map(self.resolver.is_mentioned, tails)):
            return False
        near = {each.text for each in self.inquiry.beside(name, 3) if "_" in each.text}
        used = sum(self.resolver.is_used(each) for each in near if each.isupper())
        return used >= max(2, len(near) / 2)

    def _is_among_declared(self, name: Reference) -> bool:
        """Whether it is a call or the subject of a list item, among declared names."""
        is_subject = self.inquiry.is_subject(name)
        if not (is_subject or name.is_call):
            return False
        near = self.inquiry.beside(name, 2)
        others = {each.parts for each in near if each.parts != name.parts and not each.is_bare_word}
        declared = sum(self.resolver.is_declared(each) for each in others)
        fewest = max(1, len(others) / 2) if is_subject else max(2, len(others) * 0.8)
        return declared >= fewest
