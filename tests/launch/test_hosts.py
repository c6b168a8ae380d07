"""Jobs that host 0 starts on four others, through the real ssh."""

import contextlib
import json
import os
import shutil
import signal
import tempfile
from pathlib import Path

from harness import BUILD, DEADLINE, JDK, NODE, JobTest
from hosts import Network, run

BUILD_ID_NOTE = b"\3\0\0\0GNU\0"


class Hosts(JobTest):
    @classmethod
    def setUpClass(cls):
        cleanups = cls.enterClassContext(contextlib.ExitStack())
        cls.network = Network(cleanups, Path(cleanups.enter_context(tempfile.TemporaryDirectory())), 5)

    def start(self, *words, hosts=("0", "1", "2", "3", "4"), **options):
        """A host is its number, and perhaps the rest of its line."""
        lines = [self.network.address_of(int(host[0])) + host[1:] for host in hosts]
        hosts_file = self.write("hosts", "\n".join(lines))
        local = self.network.local
        common = [f"--hosts={hosts_file}", f"--ssh={self.network.ssh}", f"--remote-vm={local}/vm", f"--jdk={local}/jdk"]
        return super().start(*common, *words, under=self.network.hosts[0].enter, **options)

    def replace(self, number, name, contents):
        self.addCleanup(self.network.install, number)
        path = self.network.files_of(number) / name
        path.unlink()
        if contents is not None:
            path.write_bytes(contents)
            path.chmod(0o755)

    def give_another_build(self, number):
        code = bytearray(Path(NODE).read_bytes())
        code[code.index(BUILD_ID_NOTE) + len(BUILD_ID_NOTE)] ^= 1
        self.replace(number, "vm", code)

    def cut_off(self, number):
        self.network.switch.shell(f"ip link set port{number} nomaster")
        self.addCleanup(self.network.switch.shell, f"ip link set port{number} master bridge0")
        for host in self.network.hosts:
            self.addCleanup(host.shell, "ip neighbour flush all")

    def test_each_slot_gets_a_node(self):
        members = self.run_well(hosts=["1 slots=12", "0 slots=2", "2", "3", "4"])
        expected = ["host0"] * 2 + ["host1"] * 12 + ["host2", "host3", "host4"]
        self.assertEqual([member.host for member in members], expected)

    def test_vm_runs_a_program_that_only_host_0_has(self):
        shutil.copy(Path(__file__).parents[2] / "samples/cluster/WhereAmI.java", self.network.files_of(0))
        hosts = self.write("hosts", "\n".join(self.network.address_of(number) for number in range(5)))
        # Compiled sources are cached where the others cannot see them either.
        vm = ["env", f"XDG_CACHE_HOME={self.network.local}", BUILD / "bin/vm", "cluster", f"--jdk={JDK}"]
        options = [f"--hosts={hosts}", f"--ssh={self.network.ssh}"]
        output = run(*self.network.hosts[0].enter, *vm, *options, self.network.local / "WhereAmI.java")
        self.assertEqual([int(line.split()[-1]) for line in output.splitlines()], [5, 1, 2, 3, 4, 0, 4, 0, 4])

    def test_paths_may_have_spaces_and_any_letters(self):
        folder = self.folder / "Zoë's größe 数据"
        for name in ("bin", "lib"):
            (folder / name).mkdir(parents=True)
        shutil.copy(BUILD / "bin/vm", folder / "bin")
        for library in (BUILD / "lib").iterdir():
            (folder / "lib" / library.name).symlink_to(library)
        (folder / "the jdk").symlink_to(JDK)
        shutil.copy(self.network.folder / "key", folder / "clé privée")
        shutil.copy(Path(__file__).parents[2] / "samples/cluster/WhereAmI.java", folder)
        (folder / "les hôtes").write_text("\n".join(self.network.address_of(number) for number in range(2)))
        ssh = self.network.ssh.replace(str(self.network.folder / "key"), f'"{folder}/clé privée"')
        vm = [*self.network.hosts[0].enter, "env", f"--chdir={folder}", f"XDG_CACHE_HOME={folder}", "LANG=C.UTF-8"]
        vm += [folder / "bin/vm", "cluster", f"--jdk={folder}/the jdk", "--hosts=les hôtes", f"--ssh={ssh}"]
        run(*vm, "--check")
        run(*vm, "--stats-file=état 1.json", "WhereAmI.java")
        self.assertGreater(json.loads((folder / "état 1.json").read_text())["dsm"]["threads_per_node"][1], 0)

    def test_a_worker_reads_a_file_whose_name_is_not_ascii(self):
        self.write("größe 数据.txt", "content")
        source = """public class Read { public static void main(String[] names) { new Thread(() -> {
          try { System.out.println(java.nio.file.Files.readString(java.nio.file.Path.of(names[0])) + " é"); }
          catch (java.io.IOException e) { e.printStackTrace(System.out); } }).start(); } }"""
        hosts = self.write("hosts", "\n".join(self.network.address_of(number) for number in range(2)))
        vm = ["env", "LANG=C.UTF-8", BUILD / "bin/vm", "cluster", f"--hosts={hosts}", f"--ssh={self.network.ssh}"]
        program = [self.write("Read.java", source), self.folder / "größe 数据.txt"]
        self.assertEqual(run(*self.network.hosts[0].enter, *vm, *program), "content é\n")

    def test_arguments_reach_the_workers_unchanged(self):
        self.run_well("greet", "it's", "$HOME `id` ; *", "", 'a "b"\\', "two\nlines", "größe", hosts=["1"])

    def test_the_interface_and_ports_can_be_chosen(self):
        for interface in ("eth0", "10.77.0.0/16"):
            members = self.run_well(f"--interface={interface}", "--ports=20000-20001", hosts=["1 slots=2"])
            places = sorted((member.addresses, member.port) for member in members)
            self.assertEqual(places, [("10.77.0.10", 20000), ("10.77.0.11", 20000), ("10.77.0.11", 20001)])

    def test_an_interface_that_leads_nowhere_is_named(self):
        self.assertIn("node 1 on host1: cannot reach node 0", self.refusal_of("--interface=private0", hosts=["1"]))

    def test_a_missing_ssh_is_named(self):
        self.assertIn("cannot run no-such-ssh", self.refusal_of("--ssh=no-such-ssh"))
        self.assertIn("never closed", self.refusal_of("--ssh=ssh -i 'my key", code=2))

    def test_a_host_without_vm_is_named(self):
        self.replace(2, "vm", None)
        self.assertIn("vm: node 2 on 10.77.0.12: no vm at ", self.refusal_of())

    def test_another_build_is_turned_away(self):
        self.give_another_build(3)
        self.assertIn("vm: node 3 at 10.77.0.13 has another build of Ferry", self.refusal_of())

    def test_check_passes_good_hosts(self):
        lines = self.refusal_of("--check", code=0).splitlines()
        self.assertEqual(lines, [f"10.77.0.{10 + number}: ok" for number in range(5)] + ["all nodes connect: 5"])

    def test_check_names_each_hosts_problem(self):
        self.cut_off(1)
        self.replace(2, "vm", None)
        self.give_another_build(3)
        self.replace(4, "jdk/release", b'JAVA_VERSION="17.0.1"\n')
        lines = self.refusal_of("--check", "--timeout=2").splitlines()
        problems = ["ok", "unreachable", f"no vm at {self.network.local}/vm", "another build of Ferry", "another JDK"]
        self.assertEqual([line.split(": ")[1].split(" (")[0] for line in lines], problems)

    def test_a_killed_remote_node_is_named(self):
        job, members = self.linger(hosts=["1 slots=2", "2"])
        os.kill(members[2].process, signal.SIGKILL)
        self.assertRegex(self.last_words(job, members), r"\Avm: node 2 \(process \d+ on host1\) closed .*\n\Z")

    def test_a_killed_launcher_leaves_nothing_even_of_a_stopped_node(self):
        job, members = self.linger()
        os.kill(members[3].process, signal.SIGSTOP)
        job.kill()
        self.assertIn("vm: node 0 ", self.last_words(job, members))

    def test_ctrl_c_leaves_nothing(self):
        job, members = self.linger(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        os.killpg(job.pid, signal.SIGINT)
        self.assertIn("vm: node 0 ", self.last_words(job, members))

    def test_a_host_that_is_cut_off_is_named_and_ends_by_itself(self):
        job, members = self.linger("--timeout=2")
        self.cut_off(3)
        self.assertRegex(self.last_words(job, members, 2 + DEADLINE), r"^vm: node 3 .* silent for 2 s")
