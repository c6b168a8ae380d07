"""Starts jobs of the test node, and checks how they end."""

import contextlib
import os
import re
import signal
import subprocess
import tempfile
import time
import unittest
from collections import namedtuple
from pathlib import Path

BUILD = Path(os.environ["FERRY_BUILD"])
NODE = str(BUILD / "tests/launch/node")
JDK = re.findall(r"^FERRY_JDK:PATH=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)[0]
DEADLINE = 5  # Seconds in which a job must end once a node is gone.

Member = namedtuple("Member", "host process addresses port")


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def eventually(condition, seconds=DEADLINE):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True


def end_group(leader):
    with contextlib.suppress(ProcessLookupError):
        os.killpg(leader.pid, signal.SIGKILL)


def members_in(lines):
    rows = [line.split() for line in lines if not line.endswith("cores")]
    return [Member(host, int(process), addresses, int(port)) for host, process, addresses, port in rows]


class JobTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def start(self, *words, under=(), **options):
        return self.spawn([*under, NODE, f"--jdk={JDK}", *words], **options)

    def spawn(self, command, **options):
        """In a process group of its own, which ends with the test."""
        job = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            **options,
        )
        self.enterContext(job)
        self.addCleanup(end_group, job)
        return job

    def run_well(self, *words, **options):
        job = self.start(*words, **options)
        output, errors = job.communicate(timeout=60)
        self.assertEqual((job.returncode, errors), (0, ""))
        members = members_in(output.splitlines())
        self.assertFalse([member for member in members if is_running(member.process)])
        return members

    def refusal_of(self, *words, code=1, **options):
        job = self.start(*words, **options)
        output, errors = job.communicate(timeout=60)
        self.assertEqual((job.returncode, output), (code, ""), errors)
        return errors

    def linger(self, *words, **options):
        """Returns a running job and its members."""
        job = self.start("linger", *words, **options)
        lines = []
        while not lines or not lines[-1].endswith("cores"):
            lines.append(job.stdout.readline().strip())
            if not lines[-1]:
                self.fail(job.stderr.read())
        return job, members_in(lines)

    def last_words(self, job, members, seconds=DEADLINE):
        """Expects the job to fail in time and to leave no process."""
        _, errors = job.communicate(timeout=seconds)
        self.assertNotEqual(job.returncode, 0)
        self.assertTrue(eventually(lambda: not any(is_running(member.process) for member in members)))
        return errors
