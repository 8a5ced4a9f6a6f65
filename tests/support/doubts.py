"""Projects in which ten memories are in doubt for harmless edits."""

from tests.support.repo import CART, TOTAL

JOBS = "jobs.py"
_TOPICS = "invoices refunds coupons parcels reviews taxes gifts returns wishes stock".split()  # noqa: SIM905


def put_ten_on_one_change(shop):
    memories = [shop.remember(f"The page of {each} shows this sum", TOTAL) for each in _TOPICS]
    shop.commit()
    shop.edit(CART, ", 2)", ", 3)")
    return memories


def put_ten_on_ten_changes(repo):
    job = "def job_{0}(queue):\n    done_{0} = queue.run({0})\n    return done_{0}\n"
    repo.write(JOBS, "\n\n".join(map(job.format, range(10))))
    memories = [
        repo.remember(f"The job for {each} hands back its result", f"symbol:{JOBS}::job_{number}")
        for number, each in enumerate(_TOPICS)
    ]
    repo.commit()
    for number in range(10):
        repo.edit(JOBS, f"return done_{number}", f"log(done_{number})\n    return done_{number}")
    return memories
