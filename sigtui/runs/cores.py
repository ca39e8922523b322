"""How many processes a run takes by default."""

import os
from math import ceil
from pathlib import Path

# A login node is shared with other people.
SHARED_MACHINE_LIMIT = 8
# Set inside a job by Slurm, PBS, LSF and Grid Engine; beside each, its count of cores.
_SCHEDULERS = {
    "SLURM_JOB_ID": "SLURM_CPUS_ON_NODE",
    "PBS_JOBID": "NCPUS",
    "LSB_JOBID": "LSB_DJOB_NUMPROC",
    "SGE_TASK_ID": "NSLOTS",
}


def in_allocation() -> bool:
    return any(job in os.environ for job in _SCHEDULERS)


def default_workers(cgroups: Path = Path("/sys/fs/cgroup")) -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    granted = [os.environ.get(cores, "") for job, cores in _SCHEDULERS.items() if job in os.environ]
    limits = [allowed or 1, *(int(count) for count in granted if count.isdecimal())]
    limits += _quotas(cgroups)
    if not in_allocation():
        limits.append(SHARED_MACHINE_LIMIT)
    return max(min(limits), 1)


def _quotas(cgroups: Path) -> list[int]:
    """A container's CPU limit, under cgroups version 2 or version 1."""
    quotas = []
    for names in (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us")):
        if all((cgroups / name).is_file() for name in names):
            quota, period = " ".join((cgroups / name).read_text() for name in names).split()
            if quota.isdecimal():
                quotas.append(ceil(int(quota) / int(period)))
    return quotas
