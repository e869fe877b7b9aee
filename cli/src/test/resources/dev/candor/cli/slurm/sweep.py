"""An array with a failing element, and a job that saves itself at its time limit."""

import time
from typing import Any

import submitit  # type: ignore


def invert(number: int) -> float:
    return 1 / number


class Training:
    def __call__(self, resumed: bool = False) -> str:
        if not resumed:
            time.sleep(600)
        return f"resumed on {submitit.JobEnvironment().num_tasks} task"

    def checkpoint(self, resumed: bool = False) -> Any:
        return submitit.helpers.DelayedSubmission(self, True)


def outcome(job: Any) -> str:
    job.wait()
    return "failed" if job.exception() else str(job.result())


executor = submitit.AutoExecutor(folder="runs")
executor.update_parameters(timeout_min=1, slurm_signal_delay_s=48)
training = executor.submit(Training())
executor.update_parameters(timeout_min=10)
array = executor.map_array(invert, [2, 0, 4])
print(executor.cluster, [outcome(job) for job in array], outcome(training))
