"""vm explore: what it recommends, and how it copes with runs that go wrong."""

import csv
import io
import json
import re
import shlex
import shutil
import signal

from harness import JDK, ROOT, HardwareTest, classes

WORKLOADS = ROOT / "tests/cli/exploring/Workloads.java"
HABITS = WORKLOADS.with_name("Habits.java")
FALSE_SHARING = ROOT / "samples/cluster/FalseSharing.java"
ALIGN = [ROOT / "samples/align/Align.java", ROOT / "samples/align/proteins.fasta"]
ON_MODEL = "--map=Align.align=smith-waterman:model"
# Their counted clock makes a run of any length repeatable.
COUNTED = "--platform=stratix-pci,xd1,htx"


def seconds_of(run):
    return run["stats"]["hw"]["modelled_seconds"]


class ExploreTest(HardwareTest):
    def setUp(self):
        super().setUp()
        self.environment["CLASSPATH"] = str(WORKLOADS.parent)  # So that compiled sources are found again.

    def explore(self, *arguments, **options):
        """test_generation.py has the explorations that generate kernels."""
        ranks = not any(str(word).startswith(("--map", "-n")) for word in arguments)
        return json.loads(self.vm("explore", "--format=json", *["--no-generate"] * ranks, *arguments, **options).stdout)

    def saved(self):
        return json.loads((self.folder / "exploration/exploration.json").read_text())

    def follow(self, exploration):
        """Runs the recommended command."""
        vm, *words = shlex.split(exploration["recommendation"]["command"])
        self.assertEqual(vm, "vm")
        return self.vm(*words)


class Samples(ExploreTest):
    def check(self, folder, method, kernel, main, *arguments, driver=None):
        for source in (ROOT / "samples" / folder).glob("*.java"):
            self.write(f"plain/{source.name}", re.sub(r"^ *@(Offload|Requires)\(.*\n", "", source.read_text(), flags=re.M))
        if driver:
            self.write(f"plain/{main}.java", f"class {main} {{ public static void main(String[] args) {{ {driver} }} }}")
        program = [COUNTED, f"plain/{main}.java", *arguments]
        first = self.explore(*program)["methods"][0]
        self.assertEqual((first["name"], first["candidate"]), (method, True))

        bounds = {bound["platform"]: bound for bound in first["bounds"]}
        runs = self.explore(f"--map={method}={kernel}", "--placement=fpga,cost", "--any-output", *program)["runs"]
        offloaded = [run for run in runs if run["settings"].get("computation") == "fpga"]
        self.assertEqual(len(offloaded), 2 * len(bounds))
        for run in offloaded:
            self.assertGreater(run["stats"]["hw"]["kernel_calls"], 0)
            for figure in ("speed_up", "speed_up_with_reconfiguration"):
                self.assertLessEqual(run[figure], bounds[run["settings"]["platform"]][figure], run["label"])
        self.assertGreater(max(run["speed_up"] for run in offloaded), 1)

    def test_alignment(self):
        self.check("align", "Align.align", "smith-waterman", "Align", ALIGN[1])

    # These two samples choose the implementation themselves, so a plain caller stands in for them.
    def test_fft(self):
        driver = """float[] re = new float[4096], im = new float[4096];
                    for (int call = 0; call < 4; call++) { re[call] = 1; Fourier.fft(re, im); }"""
        self.check("spectrum", "Fourier.fft", "fft", "Plain", driver=driver)

    def test_triple_des(self):
        driver = """byte[] key = new byte[24], in = new byte[32768], out = new byte[32768];
                    for (int call = 0; call < 4; call++) { in[call]++; TripleDes.encrypt(key, in, out); }"""
        self.check("cipher", "TripleDes.encrypt", "triple-des", "Plain", driver=driver)

    def test_beamformer(self):
        self.check("beamform", "Beamformer.apply", "beamform", "Beamformer")

    def test_the_samples_that_choose_for_themselves(self):
        for sample, method in [("spectrum/Spectrum", "Fourier.fft"), ("cipher/Cipher", "TripleDes.encrypt")]:
            self.assertEqual(self.explore(COUNTED, ROOT / f"samples/{sample}.java")["methods"][0]["name"], method)


class Candidates(ExploreTest):
    def methods(self, *arguments):
        return {method["name"].split(".")[-1]: method for method in self.explore(*arguments)["methods"]}

    def test_calls_and_bytes_are_those_of_the_source_in_every_tier(self):
        for tier in ("off", "blocking", "background"):
            with self.subTest(tier):
                smooth = self.methods(COUNTED, f"--jit={tier}", WORKLOADS, "smooth", "30")["smooth"]
                self.assertEqual(smooth["calls"], 30)
                self.assertGreater(smooth["time_share"], 0.99)
                for key, wanted in [("bytes_reached", 80_000), ("bytes_reread", 80_000), ("bytes_written", 40_000)]:
                    self.assertAlmostEqual(smooth[key] / wanted, 1, delta=0.02, msg=key)

    def test_each_obstacle_is_named_with_its_line(self):
        methods = self.methods(WORKLOADS, "obstacles")
        lines = WORKLOADS.read_text().splitlines()
        for name, obstacle, text in [
            ("allocates", "allocation", "kept = new Node"),
            ("locks", "locks", "synchronized (LOCK)"),
            ("dispatches", "virtual calls", "shapes[i % shapes.length]"),
            ("prints", "I/O", '"printed"'),
        ]:
            self.assertFalse(methods[name]["candidate"])
            self.assertIn(text, lines[int(methods[name]["reasons"][obstacle].split("Workloads.java:")[1]) - 1])
        self.assertEqual(methods["hasOneTarget"]["obstacles"] + methods["hasTwoTargets"]["obstacles"], [])

    def test_nothing_is_worth_offloading(self):
        chasing = dict.fromkeys(["list", "tree", "cycle"], "pointer chasing")
        for workload, reason in {**chasing, "copy": "in I/O"}.items():
            with self.subTest(workload):
                recommendation = self.explore(COUNTED, WORKLOADS, workload)["recommendation"]
                self.assertRegex(recommendation["summary"], f"^Nothing is worth offloading.*{reason}")
                self.assertEqual(recommendation["command"], "")

    def test_a_slower_link_lowers_the_bound(self):
        def bound(*options):
            return self.methods("--platform=htx", *options, WORKLOADS, "smooth", "30")["smooth"]["bounds"][0]

        usual, slow = bound(), bound("--platform-set=link.to_fpga_mib_per_second=10")
        self.assertLess(slow["speed_up"], usual["speed_up"] / 2)
        self.assertLess(slow["cycles_to_beat"], usual["cycles_to_beat"])

    def test_the_command_makes_a_kernel_from_a_source_a_class_or_a_jar(self):
        self.vm("-d", "my classes", WORKLOADS, executable=JDK / "bin/javac")
        self.vm("-cfe", "my.jar", "Workloads", "-C", "my classes", ".", executable=JDK / "bin/jar")
        programs = {"smooth": [WORKLOADS], "smooth-2": ["-cp", "my classes", "Workloads"], "smooth-3": ["-jar", "my.jar"]}
        for kernel, program in programs.items():
            self.follow(self.explore(COUNTED, *program, "smooth", "30"))
            self.assertIn("int[]", (self.folder / kernel / "kernel.toml").read_text())

    def test_the_table_ends_with_the_command(self):
        result = self.vm("explore", "--no-generate", COUNTED, WORKLOADS, "smooth", "30")
        self.assertRegex(result.stdout, r"Workloads.smooth +\d+\.\d% +30 +78.\d KiB")
        self.assertRegex(result.stdout, r"\n  vm kernel new smooth Workloads.smooth .*\n$")

    def test_a_profile_leaves_the_program_as_it_is(self):
        for program in (["-cp", classes(), "Probe", "echo", "a"], [ROOT / "samples/cluster/MonteCarlo.java", "2", "2"]):
            self.assertEqual(self.vm("run", "--profile-file=p.json", *program).stdout, self.vm("run", *program).stdout)
        profile = json.loads((self.folder / "p.json").read_text())
        calls = {method["name"]: method["calls"] for method in profile["methods"]}
        self.assertEqual((profile["schema"], calls["MonteCarlo.payoff"]), (1, 50_000))


class Rewrites(ExploreTest):
    """Each case is a method of Habits.java, in the style of everyday Java."""

    def habit(self, name):
        exploration = self.explore("--platform=stratix-pci", HABITS, name)
        return exploration, {method["name"]: method for method in exploration["methods"]}

    def test_iterators_lambdas_streams_and_local_objects_rule_nothing_out(self):
        for name in ("forEachLoop", "overMap", "withLambda", "withStream", "withVectors"):
            with self.subTest(name):
                exploration, methods = self.habit(name)
                self.assertEqual(methods[f"Habits.{name}"]["reasons"], {})
                self.assertRegex(exploration["recommendation"]["summary"], f"^Offload Habits.{name},")

    def test_what_outlives_the_call_or_grows_is_still_an_allocation(self):
        for name, what in [("keepsVector", "new Habits$Vector"), ("collects", "Stream.toList"), ("fillsList", "new java.util.ArrayList")]:
            with self.subTest(name):
                self.assertIn(what, self.habit(name)[1][f"Habits.{name}"]["reasons"]["allocation"])

    def test_a_rewrite_has_its_line(self):
        lines = HABITS.read_text().splitlines()
        for name, advice in [
            ("longLambda", "Move the body of the lambda into a named method"),
            ("shortLambda", "Move the whole stream or forEach"),
            ("loopBesideOutput", "Move the loop that begins there"),
            ("countsInStatic", "let the caller write the static"),
            ("returnsVector", "Let the caller make it"),
            ("takesLock", "Let the caller take the lock"),
            ("printsInLoop", "Move the input or output out"),
        ]:
            with self.subTest(name):
                exploration, methods = self.habit(name)
                (rewrite,) = (method["rewrite"] for method in methods.values() if "rewrite" in method)
                self.assertIn(advice, rewrite["advice"])
                self.assertIn(f"// {name}", lines[int(rewrite["place"].removeprefix("Habits.java:")) - 1])
                self.assertIn(f"{rewrite['place']}: {rewrite['advice']}", exploration["recommendation"]["summary"])

    def test_a_static_table_is_named_as_a_manifest_takes_it(self):
        self.assertIn("also reads Habits.TABLE.", " ".join(self.habit("looksUp")[0]["notes"]))


class MeasuredHost(ExploreTest):
    """What holds however fast the machine is. `tools/bench accuracy` compares the figures with the clock."""

    def test_only_present_day_platforms_are_explored_unless_others_are_named(self):
        exploration = self.explore(WORKLOADS, "smooth", "30")
        self.assertEqual({each["name"]: each["host"] for each in exploration["platforms"]}, dict.fromkeys(["u250", "cxl", "kv260"], "measured"))
        self.assertEqual((exploration["platform"], exploration["time_basis"]), ("u250", "measured"))
        self.assertEqual([run["label"] for run in self.explore(COUNTED, WORKLOADS, "smooth", "30")["runs"]], ["profile"])

    def timed(self, *program):
        self.vm("run", "--profile-file=p.json", *program)
        self.assertEqual(self.vm("run", "--time-profile=p.json", *program).stdout, self.vm("run", *program).stdout)
        profile = json.loads((self.folder / "p.json").read_text())
        return profile, {method["name"].split(".")[-1]: method["time"] for method in profile["methods"]}

    def test_a_methods_time_is_its_own_and_its_callees(self):
        profile, times = self.timed(HABITS, "withVectors")
        self.assertEqual((times["withVectors"]["timed_calls"], times["withVectors"]["is_estimated"]), (5, False))
        self.assertTrue(times["plus"]["is_estimated"])
        self.assertTrue(0 < times["plus"]["seconds"] <= times["withVectors"]["seconds"] < times["main"]["seconds"] <= profile["seconds"])
        for name in ("main", "withVectors"):
            self.assertAlmostEqual(times[name]["own_seconds"] + sum(times[name]["callees"].values()), times[name]["seconds"])

    def test_inlined_methods_and_other_threads_count_for_their_caller(self):
        _, times = self.timed(HABITS, "inParallel")
        self.assertTrue(times["wave"]["is_estimated"])
        # Nearly all that the program does is in the C library, below wave, so this holds at any speed.
        self.assertGreater(times["wave"]["seconds"], times["inParallel"]["seconds"] / 2)
        self.assertLessEqual(times["wave"]["seconds"], times["inParallel"]["seconds"])
        self.assertLessEqual(times["inParallel"]["seconds"], times["main"]["seconds"])

    def test_a_recursion_is_timed_at_its_outermost_calls(self):
        self.assertEqual(self.timed(WORKLOADS, "tree")[1]["tree"]["timed_calls"], 1)

    def test_the_timed_run_may_print_something_else_but_must_not_fail(self):
        self.assertEqual([run["status"] for run in self.explore(WORKLOADS, "second", "differs")["runs"]], ["ok", "ok"])
        self.write("runs", "")
        exploration = self.explore(WORKLOADS, "second", "fails")
        self.assertNotIn("methods", exploration)
        self.assertIn("did not end well", exploration["recommendation"]["summary"])

    def test_all_runs_on_a_kernel_share_the_time_outside_it(self):
        runs = self.explore(ON_MODEL, "--placement=host,cost", *ALIGN)["runs"][:3]
        self.assertEqual({run["settings"]["platform"] for run in runs}, {"u250"})
        host, *offloaded = (run["stats"]["hw"] for run in runs)
        for totals in offloaded:
            self.assertAlmostEqual(totals["modelled_host_seconds"], host["modelled_host_seconds"] - host["measured_warm_java_seconds"])

    def test_a_counted_host_is_not_ranked_against_a_measured_one(self):
        instant = self.write("instant.toml", 'base = "u250"\n[host]\nbytecodes_per_second = 1e15\n')
        platforms = f"--platform={instant},u250"
        self.assertEqual(self.explore(platforms, *ALIGN)["platform"], "u250")
        exploration = self.explore(ON_MODEL, platforms, "--placement=cost", *ALIGN)
        self.assertIn("`u250: fpga, placement=cost`", exploration["recommendation"]["summary"])
        self.assertIn("shown but not recommended", exploration["notes"][0])

    def test_only_a_profile_can_be_timed(self):
        self.write("p.json", '{"methods": [{"name": 3}]}')
        for file in ("p.json", "missing.json"):
            self.assert_refused(1, ["run", f"--time-profile={file}", WORKLOADS], f"{file} is no profile")
        self.assert_refused(2, ["run", "--time-profile=p.json", "--platform=u250", WORKLOADS], "--time-profile needs a plain run")


class Mapping(ExploreTest):
    def test_the_best_cell_is_recommended_and_its_command_repeats_it(self):
        exploration = self.explore(ON_MODEL, "--platform=stratix-pci,htx", *ALIGN)
        cells = {run["label"]: run for run in exploration["runs"] if "purpose" not in run["settings"]}
        self.assertEqual(len(cells), 12)
        speed_ups = [cells[f"stratix-pci: {name}"]["speed_up"] for name in ("host, data on fpga", "host", "fpga, data on fpga")]
        self.assertTrue(speed_ups[0] < speed_ups[1] == 1 < speed_ups[2], speed_ups)
        best = exploration["runs"][exploration["recommendation"]["run"]]
        self.assertEqual(seconds_of(best), min(map(seconds_of, cells.values())))
        self.assertEqual(self.follow(exploration).stdout, (self.folder / "exploration/runs/001.out").read_text())
        self.assertEqual(exploration, self.saved())
        assumed = [figure for platform in exploration["platforms"] for figure in platform["parameters"] if figure["assumed"]]
        self.assertTrue(assumed and not any(figure["source"] for figure in assumed))

    def test_a_slow_host_wins_nothing_by_its_larger_speed_up(self):
        slow = self.write("slow.toml", 'base = "htx"\n[host]\nbytecodes_per_second = 1e7\n')
        platforms = f"--platform={slow},htx"
        exploration = self.explore(ON_MODEL, platforms, "--placement=cost", *ALIGN)
        cells = {run["label"]: run for run in exploration["runs"]}
        self.assertGreater(cells["slow: fpga, placement=cost"]["speed_up"], cells["htx: fpga, placement=cost"]["speed_up"])
        self.assertIn("`htx: fpga, placement=cost`", exploration["recommendation"]["summary"])
        self.assertIn("On htx", self.explore(platforms, *ALIGN)["recommendation"]["summary"])

    def test_a_run_of_the_stated_length_repays_loading_the_kernel(self):
        exploration = self.explore(ON_MODEL, "--platform=xd1", "--placement=cost", *ALIGN)
        host, kernel = exploration["runs"][:2]
        repeats = kernel["repaid_after_seconds"] / seconds_of(host)
        self.assertAlmostEqual(repeats * seconds_of(kernel) + 1.7, repeats * seconds_of(host))
        self.assertRegex(exploration["recommendation"]["summary"], r"To repay the 1.7 s of loading.* at least [\d.]+ s in Java")

    def test_a_break_even_point_lies_between_winning_and_losing(self):
        def seconds(*options):
            return self.run_with_stats("--platform=htx", "--gc=generational", *options, *ALIGN)[1]["hw"]["modelled_seconds"]

        host = seconds()
        sweeps = ["--sweep=latency=0.5..20:3", "--sweep=clock=1..400:3"]
        found = self.explore(ON_MODEL, "--platform=htx", "--placement=host", *sweeps, *ALIGN)["sweeps"]
        for sweep, side in zip(found, ["below", "above"], strict=True):
            (point,) = sweep["break_even"]
            self.assertEqual(point["wins"], side)
            lower, higher = (seconds(ON_MODEL, f"--platform-set={sweep['parameter']}={point['value'] * by}") for by in (0.95, 1.05))
            self.assertTrue(lower < host < higher if side == "below" else lower > host > higher, (lower, host, higher))

    def test_a_hopeless_point_is_left_out_and_named(self):
        exploration = self.explore(ON_MODEL, "--platform=htx", "--placement=host", "--sweep=latency=10,20,9000", *ALIGN)
        self.assertEqual([point["value"] for point in exploration["sweeps"][0]["series"][1]["points"]], [10, 20])
        self.assertIn("link.latency_us=9000", exploration["notes"][0])

    def test_a_kernel_that_loses_is_advised_against(self):
        exploration = self.explore(ON_MODEL, "--platform=htx", "--platform-set=fpga.dispatch_us=1e6", "--placement=cost", *ALIGN)
        self.assertIn("Stay on the host", exploration["recommendation"]["summary"])
        self.assertNotIn("--map", exploration["recommendation"]["command"])


class Cluster(ExploreTest):
    def test_false_sharing_is_named_with_its_site_and_only_where_it_is(self):
        line = next(number for number, text in enumerate(FALSE_SHARING.read_text().splitlines(), 1) if "new long[" in text)
        site = f"FalseSharing.main(FalseSharing.java:{line})"
        for spacing, culprits in [("1", [("long[]", site)]), ("512", [])]:
            exploration = self.explore("-n", "2", "--protocol=adaptive", FALSE_SHARING, "30", spacing)
            blamed = [(each["class"], each["name"]) for each in exploration["traffic"]["sites"] if each["false_sharing"]]
            self.assertEqual(blamed, culprits)
            self.assertEqual(f"long[] made at {site}" in exploration["recommendation"]["summary"], bool(culprits))

    def test_a_counter_under_a_lock_is_shared_truly(self):
        traffic = self.explore("-n", "2", "--protocol=lsi", WORKLOADS, "turns")["traffic"]
        self.assertEqual(traffic["locks"][0]["name"], "Workloads$Node")
        self.assertIn("Workloads.takeTurns", traffic["locks"][0]["site"])
        self.assertFalse([site for site in traffic["sites"] if site["false_sharing"]])

    def test_nodes_and_protocols_are_swept_and_carried_over_to_other_links(self):
        links = ["--link=slow=1e6,1e6", "--link=narrow=0,1e-6"]
        exploration = self.explore("-n", "3", "--protocol=lsi,esu", *links, FALSE_SHARING, "5")
        runs = {run["label"]: run["stats"]["dsm"] for run in exploration["runs"] if "protocol" in run["settings"]}
        self.assertEqual(list(runs), [f"{protocol} on {nodes} nodes" for nodes in (2, 3) for protocol in ("lsi", "esu")])
        winners = {link["name"]: link["winner"] for link in exploration["links"]}
        self.assertLessEqual({"1 Gb Ethernet", "DISK's board"}, set(winners))
        self.assertEqual(winners["narrow"], min(runs, key=lambda label: runs[label]["bytes"] / runs[label]["nodes"]))
        self.assertEqual(winners["slow"], min(runs, key=lambda label: runs[label]["messages"] / runs[label]["nodes"]))
        self.assertEqual(self.follow(exploration).stdout, "4203 primes below 40000\n")


class Mishaps(ExploreTest):
    SWEEP = ["--map=Workloads.checksum=java", "--platform=htx", "--placement=host,cost"]

    def statuses(self, exploration):
        return [run["status"] for run in exploration["runs"][:3]]

    def test_the_sweep_goes_on_after_a_bad_run(self):
        self.vm("run", WORKLOADS, "smooth", "1")  # So that no run waits for javac.
        for deed, options, status, detail in [
            ("fails", [], "failed", "IllegalStateException: planned"),
            ("hangs", ["--time-limit=5"], "timed-out", "--time-limit=5"),
            ("differs", [], "different-output", "line 1 is `surprise`"),
            ("differs", ["--any-output"], "ok", "line 1 is `surprise`"),
        ]:
            with self.subTest(status):
                self.write("runs", "")
                exploration = self.explore(*self.SWEEP, *options, WORKLOADS, "second", deed)
                self.assertEqual(self.statuses(exploration), ["ok", status, "ok"])
                self.assertIn(detail, exploration["runs"][1]["detail"])
                self.assertEqual(exploration["outputs_agree"], deed != "differs")

    def test_an_interruption_keeps_the_finished_runs(self):
        process = self.start("explore", *self.SWEEP, WORKLOADS, "second", "hangs")
        self.assertRegex(process.stderr.readline(), r"^\[1/4\] htx: host: ok")
        progress = ""
        while not progress.endswith(": fpga, data on host: "):
            progress += process.stderr.read(1) or self.fail(progress)
        self.assertRegex(progress, r"^\[2/4, about \d+ s left\]")
        process.send_signal(signal.SIGINT)
        result = self.finish(process)
        self.assertEqual(result.returncode, 130)
        self.assertIn("Interrupted, after 1 finished", result.stdout)
        self.assertEqual((self.statuses(self.saved()), self.saved()["complete"]), (["ok"], False))

    def test_a_program_that_fails_leaves_an_earlier_exploration_alone(self):
        earlier = self.explore(WORKLOADS, "smooth", "3")
        self.assertIn("IllegalArgumentException: what", self.vm("explore", WORKLOADS, "what", status=1).stdout)
        self.assertEqual(self.saved(), earlier)

    def test_a_folder_with_other_things_is_refused(self):
        kept = self.write("mine/runs/notes.txt", "notes")
        self.assert_refused(1, ["explore", "-o", "mine", WORKLOADS, "smooth", "3"], "mine", "holds no exploration")
        self.assertEqual(kept.read_text(), "notes")

    def test_every_run_gets_the_input(self):
        self.explore(*self.SWEEP, "--input=-", WORKLOADS, "echo", stdin="héllo\n")
        self.assertEqual({path.read_text() for path in (self.folder / "exploration/runs").glob("*.out")}, {"héllo\n"})

    def test_names_stay_text(self):
        platform = self.write('=cmd|"x".toml', 'schema = 1\nbase = "htx"\n')
        shutil.copy(WORKLOADS, self.write("it's $HOME/Workloads.java", ""))
        program = ["it's $HOME/Workloads.java", "smooth", "30"]
        table = self.vm("explore", "--no-generate", "--format=csv", "--platform", platform, *program).stdout
        row = next(csv.DictReader(io.StringIO(table)))
        self.assertEqual((row["name"], row["platform"], row["calls"]), ("Workloads.smooth", "'=cmd|\"x\"", "30"))
        self.assertEqual(shlex.split(self.saved()["recommendation"]["command"])[-1], program[0])

    def test_wrong_options_are_refused_before_any_run(self):
        mapped = ["--map=Workloads.smooth=java"]
        for status, options, words in [
            (2, ["--sweep=latency=1..2"], ["--sweep needs --map"]),
            (2, ["--protocol=lsi"], ["--protocol needs -n"]),
            (2, ["-n", "1"], ["from 2 up"]),
            (2, ["-n", "2", *mapped], ["--map does not go with -n"]),
            (2, ["-n", "2", "--link=wifi"], ["NAME=MICROSECONDS,MIB_PER_SECOND"]),
            (2, ["--time-limit=0"], ["--time-limit"]),
            (2, ["--generate-limit=0"], ["--generate-limit takes seconds"]),
            (2, [*mapped, "--no-generate"], ["--no-generate does not go with --map"]),
            (2, [*mapped, "--gc=semispace"], ["--gc does not go with --map"]),
            (2, [*mapped, "--sweep=latency=1us..5us"], ["1us", "unit"]),
            (2, [*mapped, "--sweep=latency=1..5:100000"], ["from 2 to 100"]),
            (1, [*mapped, "--sweep=link.latncy_us=1..5"], ["link.latency_us"]),
            (1, ["--platform=htxx"], ["htx"]),
            (1, ["--input=missing.txt"], ["missing.txt"]),
        ]:
            with self.subTest(options):
                self.assert_refused(status, ["explore", *options, WORKLOADS, "smooth", "1"], *words)
                self.assertFalse((self.folder / "exploration").exists())
        self.assert_refused(2, ["run", "--profile-file=p", "--platform=htx", WORKLOADS], "--profile-file needs a plain run")
        self.assert_refused(1, ["run", "--profile-file=no/p", WORKLOADS], "cannot write the profile no/p")
        self.assert_refused(1, ["cluster", "-n", "2", "--traffic-file=no/t", WORKLOADS], "cannot write the traffic file no/t")
