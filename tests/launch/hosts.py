"""Hosts that are namespaces: each has its own name, network and mounts, and an ssh server. A bridge in one more
namespace joins them, so nothing is added to the machine's own network, and all of it ends with the processes."""

import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import JDK, NODE, eventually


def run(*words):
    result = subprocess.run(list(map(str, words)), stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, f"{result.args} ended with {result.returncode}\n{result.stderr}"
    return result.stdout


class Namespace:
    def __init__(self, cleanups):
        # It lasts as long as its input is open.
        holder = ["unshare", "--net", "--uts", "--mount", "sh", "-c", "echo; read line"]
        self.holder = cleanups.enter_context(subprocess.Popen(holder, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        if not self.holder.stdout.readline():
            raise unittest.SkipTest("this machine does not allow network namespaces")
        self.enter = ["nsenter", f"--target={self.holder.pid}", "--net", "--uts", "--mount"]

    def shell(self, script):
        return run(*self.enter, "sh", "-ec", script)


class Network:
    """Host N is called hostN, and has the address 10.77.0.(10+N) on eth0. Its files appear at `local`."""

    def __init__(self, cleanups, folder, count):
        self.folder = folder
        self.local = folder / "local"
        self.local.mkdir()
        self.make_keys()
        self.switch = Namespace(cleanups)
        self.switch.shell("ip link add bridge0 up type bridge")
        self.hosts = [self.add_host(cleanups, number) for number in range(count)]

    def make_keys(self):
        (self.folder / ".ssh").mkdir(mode=0o700)
        run("ssh-keygen", "-t", "ed25519", "-N", "", "-f", self.folder / "key")
        shutil.copy(self.folder / "key.pub", self.folder / ".ssh/authorized_keys")
        public = re.search(r"ssh-ed25519 \S+", run("dropbearkey", "-t", "ed25519", "-f", self.folder / "host_key"))[0]
        (self.folder / "known_hosts").write_text(f"* {public}\n")
        (self.folder / "passwd").write_text(f"tester:x:{os.geteuid()}:{os.getegid()}::{self.folder}:/bin/sh\n")
        self.ssh = f"ssh -F none -i {self.folder}/key -oUserKnownHostsFile={self.folder}/known_hosts"

    def files_of(self, number):
        return self.folder / f"host{number}"

    def install(self, number):
        jdk = self.files_of(number) / "jdk"
        jdk.mkdir(parents=True, exist_ok=True)
        shutil.copy(Path(JDK, "release"), jdk)
        if not (jdk / "lib").exists():
            (jdk / "lib").symlink_to(Path(JDK, "lib"))
        (self.files_of(number) / "vm").unlink(missing_ok=True)
        (self.files_of(number) / "vm").symlink_to(NODE)

    def add_host(self, cleanups, number):
        host = Namespace(cleanups)
        self.install(number)
        self.switch.shell(f"""
            ip link add port{number} type veth peer name eth0 netns {host.holder.pid}
            ip link set port{number} master bridge0 up""")
        # Every host also has the same address on a network of its own, as with a container engine.
        host.shell(f"""
            hostname host{number}
            mount --bind {self.folder}/passwd /etc/passwd
            mount --bind {self.files_of(number)} {self.local}
            ip link set lo up
            ip link add private0 up type bridge
            ip address add 10.78.0.1/24 dev private0
            ip address add {self.address_of(number)}/24 dev eth0
            ip link set eth0 up""")
        options = ["-F", "-E", "-s", "-r", self.folder / "host_key", "-P", self.files_of(number) / "server.pid"]
        server = cleanups.enter_context(subprocess.Popen([*host.enter, "/usr/sbin/dropbear", *options], stderr=subprocess.DEVNULL))
        cleanups.callback(server.kill)
        assert eventually(lambda: ":22 " in host.shell("ss -ltn"), 30)
        return host

    @staticmethod
    def address_of(number):
        return f"10.77.0.{10 + number}"
