"""`vm report` on what `vm explore` really writes, in headless Chromium."""

import json
import re

from cluster_harness import ClusterTest
from harness import ROOT, HardwareTest
from report_harness import reported

ALIGN = [ROOT / "samples/align/Align.java", ROOT / "samples/align/proteins.fasta"]
PICKY = """public class Picky {
  public static void main(String[] args) {
    if (ferry.Cluster.size() == 3) throw new IllegalStateException("<i>three</i>");
  }
}"""


def explored(test, *arguments):
    test.vm("explore", *arguments)
    return json.loads((test.folder / "exploration/exploration.json").read_text())


def answers_of(page):
    return dict(zip(page.each(".answers dt"), page.text(".answers dd").splitlines(), strict=True))


def factors_in(text):
    return [float(number) for number in re.findall(r"([\d.]+)×", text)]


class FirstScreen(HardwareTest):
    def assert_about(self, shown, expected):
        self.assertEqual(shown, [float(f"{value:.3g}") for value in expected])

    def assert_on_first_screen(self, page):
        self.assertEqual(page.each(".answers dd", "each.getBoundingClientRect().bottom <= innerHeight"), [True] * 3)

    def test_an_offload_says_where_data_lives_when_loading_counts_and_what_is_assumed(self):
        document = explored(self, "--map=Align.align=smith-waterman", "--platform=stratix-pci", "--placement=host,cost", *ALIGN)
        on_host, best = (run for run in document["runs"] if run["settings"].get("computation") == "fpga")
        for phone in (False, True):
            with reported(self, "exploration", phone=phone) as page:
                self.assert_on_first_screen(page)
                self.assertIn("pays on stratix-pci only if the kernel is already loaded", page.text(".lead"))
                data, loading, assumed = answers_of(page).values()
                self.assertRegex(data, "^In the FPGA's memory. With --placement=cost")
                self.assert_about(factors_in(data), [on_host["speed_up"], best["speed_up"]])
                self.assertIn("must first load the kernel into the FPGA, which takes 100 ms", loading)
                self.assert_about(factors_in(loading), [best["speed_up_with_reconfiguration"], best["speed_up"]])
                self.assertRegex(assumed, r"not this machine's times.*the kernel's clock \(66 MHz\), the link's latency \(10 µs\)")

    def test_a_kernel_that_loses_is_not_advised_and_no_placement_is_made_up(self):
        with reported(self, ROOT / "tests/formats/v1/explorations/offload") as page:
            self.assertRegex(page.text(".lead"), "^Stay on the host.* 1.81 ms instead of 290 µs")
            data = answers_of(page)["If you offload all the same, where should the data live?"]
            self.assertRegex(data, "^In the host's memory.*No run moved it")

    def test_a_candidate_has_the_answers_that_a_profile_allows(self):
        explored(self, "--no-generate", "--platform=xd1", *ALIGN)
        with reported(self, "exploration", phone=True) as page:
            self.assert_on_first_screen(page)
            data, loading, assumed = answers_of(page).values()
            self.assertIn("Probably in the FPGA's memory", data)
            self.assertIn("which takes 1.7 s. Then the speed-up is at most", loading)
            self.assertIn("A kernel that computes in no time", assumed)

    def test_on_a_measured_host_the_shares_are_measured_and_the_repayment_is_given(self):
        document = explored(self, "--no-generate", ALIGN[0])
        best = document["methods"][0]
        with reported(self, "exploration", phone=True) as page:
            self.assert_on_first_screen(page)
            self.assertIn("The host's time is measured on this machine, and", answers_of(page)["What is assumed?"])
            (shares,) = page.charts("candidates")
            self.assertEqual((shares["basis"], shares["series"][0]["points"][0][1]), ("measured", best["time_share"]))
            repayments = [page.evaluate("showSeconds(arguments[0])", bound["repaid_after_seconds"]) for bound in best["bounds"]]
            self.assertEqual(page.each("#candidates [data-title='Repaid after']")[:3], repayments)
            self.assertIn(f"Run that repays loading{repayments[0]}", page.each(".tiles", "each.textContent")[0])
            self.assertIn("Speed-up on u250", page.text(".tiles"))

    def test_a_kernel_that_wins_says_which_run_repays_loading_it(self):
        document = explored(self, "--map=Align.align=smith-waterman", "--platform=htx", "--placement=cost", *ALIGN)
        seconds = document["runs"][document["recommendation"]["run"]]["repaid_after_seconds"]
        with reported(self, "exploration") as page:
            self.assertRegex(page.text(".lead"), r"^Offloading pays on htx\. ")
            loading = answers_of(page)["When does reconfiguration count?"]
            self.assertIn(f"Loading is repaid by a run that takes {1e3 * seconds:.3g} ms or more in Java", loading)
            self.assertEqual(page.each("#modelled-time h2 small, #slots h2 small"), [f"of the run “htx: fpga, placement=cost{end}”" for end in ("", ", traced")])

    def test_a_rewrite_is_shown_as_text_beside_its_method(self):
        method = {"name": "A.f", "obstacles": ["allocation"], "rewrite": {"place": "A.java:3", "advice": "Pass `<i>` in."}}
        self.write("exploration.json", json.dumps({"kind": "exploration", "mode": "candidates", "methods": [method]}))
        with reported(self, "exploration.json") as page:
            self.assertEqual((page.rows("candidates"), page.each("i")), ([["A.f", "allocationrewriteA.java:3: Pass <i> in."]], []))

    def test_a_recommended_design_gives_the_first_screen_its_speed_up(self):
        designs = [{"method": "A.f", "lanes": 4, "speed_up": 2.5, "recommended": True}, {"method": "A.g", "refusal": "A.java:3: it calls `<i>`"}]
        document = {"kind": "exploration", "mode": "candidates", "platform": "u250", "methods": [{"name": "A.f"}], "designs": designs}
        self.write("exploration.json", json.dumps(document | {"recommendation": {"summary": "Offload A.f.", "command": "vm run"}}))
        with reported(self, "exploration.json") as page:
            self.assertIn("Speed-up on u2502.5×", page.each(".tiles", "each.textContent")[0])
            self.assertEqual([row[-1] for row in page.rows("candidates")][-2:], ["recommended", "A.java:3: it calls <i>"])

    def test_what_a_run_assumed_is_named_although_the_profile_has_a_source_for_it(self):
        document = json.loads((ROOT / "tests/formats/v1/explorations/offload/exploration.json").read_text())
        for parameter in document["platforms"][0]["parameters"]:
            parameter.update(assumed=False, source="a data sheet")
        self.write("exploration.json", json.dumps(document | {"trace": None}))
        with reported(self, "exploration.json") as page:
            self.assertIn("the kernel's clock (66 MHz)", answers_of(page)["What is assumed?"])
            self.assertIn("fpga.clock_mhz", page.each("#assumptions > .scroll code"))

    def test_one_run_has_them_too(self):
        with reported(self, ROOT / "tests/formats/v1/run/stats.json", phone=True) as page:
            self.assert_on_first_screen(page)
            data, loading, _ = answers_of(page).values()
            self.assertIn("moved 7.83 KiB of it to the FPGA's memory", data)
            self.assertRegex(loading, "Then it takes 103 ms. If they stay loaded.* 2.8 ms")


class ReportOfAnOffload(HardwareTest):
    def test_candidates_come_after_the_recommendation_with_what_rules_others_out(self):
        document = explored(self, "--no-generate", *ALIGN)
        with reported(self, "exploration") as page:
            self.assertEqual(page.sections()[:2], ["recommendation", "candidates"])
            self.assertEqual(page.text(".command"), document["recommendation"]["command"])
            rows = {row[0]: row[-1] for row in reversed(page.rows("candidates"))}
            self.assertEqual(rows["Align.align"], "candidate")
            main = next(method for method in document["methods"] if method["name"] == "Align.main")
            self.assertTrue(main["reasons"])
            for obstacle, reason in main["reasons"].items():
                self.assertIn(obstacle + reason, rows["Align.main"])
            parameters = [each for platform in document["platforms"] for each in platform["parameters"]]
            assumed = {each["key"] for each in parameters if each["assumed"]}
            self.assertEqual(set(page.each("#assumptions > .scroll code")), assumed)

    def test_a_sweep_is_drawn_as_modelled_with_its_break_even(self):
        options = ["--map=Align.align=smith-waterman", "--platform=stratix-pci", "--placement=host"]
        self.write("two.fasta", ">a\n" + "ACDEFGHIKL" * 12 + "\n>b\n" + "ACDKLMNPQR" * 12 + "\n")
        document = explored(self, *options, "--sweep=latency=0,20", ALIGN[0], "two.fasta")
        (sweep,) = document["sweeps"]
        with reported(self, "exploration") as page:
            self.assertEqual(page.sections()[:3], ["recommendation", "sweeps", "runs"])
            self.assertIn("slots", page.sections())
            for drawn, series in zip(page.charts("sweeps")[0]["series"], sweep["series"], strict=True):
                run = [point for point in drawn["points"] if not point[2]]
                self.assertEqual(run, [[p["value"], p["modelled_seconds"], ""] for p in series["points"]])
                self.assertTrue(drawn["looks_modelled"])
            ((*_, wins),) = page.rows("sweeps")
            value = wins.removeprefix("below ")
            self.assertEqual([label for *_, label in drawn["points"]], ["", value, ""])
            self.assertAlmostEqual(float(value) / sweep["break_even"][0]["value"], 1, delta=0.01)
            # Neither the sweep's runs nor the traced one.
            (speed_ups,) = page.charts("runs")
            self.assertEqual([x for x, *_ in speed_ups["series"][0]["points"]], ["host", "fpga, data on host"])

    def test_sweeps_have_every_row_of_the_terminal_and_the_platforms_own_values(self):
        self.write("two.fasta", ">a\n" + "ACDEFGHIKL" * 12 + "\n>b\n" + "ACDKLMNPQR" * 12 + "\n")
        options = ["--map=Align.align=smith-waterman", "--platform=stratix-pci", "--placement=host,fpga"]
        sweeps = ["--sweep=latency=0,20", "--sweep=bandwidth=50,100", "--sweep=fpga.dispatch_us=1e5,2e5"]
        printed = self.vm("explore", *options, *sweeps, ALIGN[0], "two.fasta").stdout
        table = [re.split(" {2,}", line.strip()) for line in printed.splitlines() if re.match(r"  stratix-pci +\w+\.", line)]
        self.assertEqual(len(table), 6)
        self.assertLessEqual({"below", "nowhere"}, {row[3].split()[0] for row in table})
        document = json.loads((self.folder / "exploration/exploration.json").read_text())
        own = {each["key"]: each["value"] for each in document["platforms"][0]["parameters"]}
        rates = sorted({own["link.to_fpga_mib_per_second"], own["link.to_host_mib_per_second"]})
        with reported(self, "exploration") as page:
            rows = [[platform, key, series, re.sub(r",(?=\d)", "", wins)] for series, platform, key, _, wins in page.rows("sweeps")]
            self.assertEqual(rows, table)
            self.assertIn("leave out reconfiguration", page.text("#sweeps .note"))
            self.assertEqual([row[3] for row in page.rows("sweeps")[::2]], ["10", " and ".join(f"{rate:g}" for rate in rates), "20"])
            # The last lies far outside the swept range, and the chart still has room for its mark.
            self.assertLessEqual(page.each("#sweeps canvas", "Chart.getChart(each).scales.x.min")[2], 20)


class ReportOfProtocols(ClusterTest):
    def test_false_sharing_is_named_and_repeats_give_one_bar(self):
        sample = ROOT / "samples/cluster/FalseSharing.java"
        document = explored(self, "-n", "2", "--protocol=lsi,lsu", "--repeat=2", sample, "40")
        with reported(self, "exploration") as page:
            self.assertRegex(" ".join(next(row for row in page.rows("causes") if "false sharing" in row)), r"java:\d+.* long\[\]")
            times = page.charts("runs")[0]
            for series, protocol in zip(times["series"], ("lsi", "lsu"), strict=True):
                best = min(run["wall_seconds"] for run in document["runs"] if run["settings"].get("protocol") == protocol)
                self.assertEqual((series["points"], series["looks_modelled"]), ([["2 nodes", best, ""]], False))
            self.assertEqual([chart["series"][0]["looks_modelled"] for chart in page.charts("links")], [True] * 3)
            self.assertIn("1 Gb Ethernet", page.text("#assumptions"))

    def test_a_failed_run_and_a_lost_trace_are_shown(self):
        self.write("Picky.java", PICKY)
        explored(self, "-n", "2,3", "--protocol=lsi", "Picky.java")
        (self.folder / "exploration/trace.json").unlink()
        with reported(self, "exploration") as page:
            self.assertRegex(page.text("header"), r"(?s)trace is left out.*went wrong \(failed: 1\)")
            self.assertRegex(page.text("#runs tbody"), "✕ failed.*<i>three</i>")
            self.assertEqual(page.charts("runs")[0]["series"][0]["points"][1], ["3 nodes", None, "✕"])
