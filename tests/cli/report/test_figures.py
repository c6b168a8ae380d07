"""That a figure is right, is the same wherever it is shown, and is of the run that the report is about."""

import json
import re
import shutil

from cluster_harness import SCENES, ClusterTest
from harness import ROOT, HardwareTest
from report_harness import RECORD, opened, reported

V1 = ROOT / "tests/formats/v1"
EARLY_CALLS = """public class Early {
  static long total(int[] data) { long sum = 0; for (int value : data) sum += value; return sum; }
  public static void main(String[] args) {
    long sum = total(new int[2000]) + total(new int[2000]);
    for (int i = 0; i < 20_000_000; i++) sum += i;
  }
}"""
PART_OF_AN_ARRAY = """public class Part {
  static long scan(int[] data) {
    long sum = 0;
    for (int pass = 0; pass < 40; pass++) for (int i = 0; i < data.length / 20; i++) sum += data[i];
    return sum;
  }
  public static void main(String[] args) { System.out.println(scan(new int[1 << 20])); }
}"""
LINKED = """public class Linked {
  static class Link { Link next; int value; }
  public static void main(String[] args) throws Exception {
    Link[] head = {null};
    for (int i = 0; i < 2000; i++) { Link link = new Link(); link.next = head[0]; head[0] = link; }
    Runnable walk = () -> { for (Link link = head[0]; link != null; link = link.next) link.value++; };
    for (int turn = 0; turn < 2; turn++) { Thread thread = new Thread(walk); thread.start(); thread.join(); }
  }
}"""


def bytes_in(text):
    number, unit = text.split()
    return float(number.replace(",", "")) * 1024 ** ["B", "KiB", "MiB"].index(unit)


class FiguresOfAnOffload(HardwareTest):
    def test_a_trace_alone_gives_the_occupancy_of_the_whole_run(self):
        self.write("Early.java", EARLY_CALLS)
        hw = self.run_with_stats("--platform=stratix-pci", "--map=Early.total=total", "--trace-file=trace.json", "Early.java")[1]["hw"]
        share = 100 * hw["modelled_kernel_seconds"] / hw["modelled_seconds"]
        self.assertLess(share, 1)
        with reported(self, "trace.json") as page:
            self.assertAlmostEqual(float(page.rows("slots")[0][-1].rstrip("%")), share, delta=0.06)
            self.assertIn("link.latency_us", page.text("#assumptions"))

    def test_a_trace_without_totals_gives_no_occupancy(self):
        with reported(self, V1 / "run/trace.json") as page:
            self.assertEqual(page.rows("slots"), [["node 0, stratix-pci slot 0", "total", "12", "535 µs"]])
            self.assertIn("there is no occupancy", page.text("#slots"))

    def test_extrapolated_bytes_are_called_estimated_and_read_as_in_the_terminal(self):
        self.write("Part.java", PART_OF_AN_ARRAY)
        printed = self.vm("explore", "--no-generate", "--platform=stratix-pci", "Part.java").stdout
        with reported(self, "exploration") as page:
            rows = page.each("#candidates tbody tr", "[...each.cells].map(({dataset, textContent}) => [dataset.title, dataset.basis, textContent])")
            cells = next(row for row in rows if row[0][2] == "Part.scan")
            of_bytes = {title: (basis, text.replace("\u00a0", " ")) for title, basis, text in cells if title in ("Reaches", "Re-reads", "Writes", "New")}
            self.assertEqual([basis for basis, _ in of_bytes.values()], ["estimated"] * 4)
            self.assertRegex(printed, rf"Part\.scan .* {of_bytes['Reaches'][1]} +{of_bytes['Re-reads'][1]}")
            self.assertIn("estimated", page.text(".legend.bases"))

    def test_bytes_are_in_binary_units_with_round_ticks(self):
        with reported(self, V1 / "run/stats.json", V1 / "run/trace.json") as page:
            shown = page.evaluate("[999, 1000, 1024, 1536, 2 ** 20, 2 ** 30].map(showBytes).join().replaceAll('\u00a0', ' ')")
            self.assertEqual(shown, "999 B,0.977 KiB,1 KiB,1.5 KiB,1 MiB,1 GiB")
            ticks = page.each("#heap canvas", "Chart.getChart(each).scales.y.ticks.map(tick => tick.label.replace('\u00a0', ' '))")
            self.assertEqual(ticks[1], ["0", "2 KiB", "4 KiB", "6 KiB", "8 KiB"])


class FiguresOfACluster(ClusterTest):
    def test_the_trace_and_the_totals_count_the_same_messages_and_copies(self):
        self.cluster(3, "--protocol=lsi", *RECORD, SCENES, "ledger", "50")
        stats = json.loads((self.folder / "stats.json").read_text())
        sent, copies = map(int, re.search(r"Scenes\$Ledger \((\d+) bytes in (\d+) copies", " ".join(stats["notes"])).groups())
        with reported(self, "stats.json", "trace.json") as page:
            trace = json.loads(page.text("#data"))["trace"]
            (ledger,) = (each for each in trace["classes"] if each["name"] == "Scenes$Ledger")
            self.assertEqual((ledger["bytes"], ledger["copies"]), (sent, copies))
            (row,) = (row for row in page.rows("traffic") if row[0] == "Scenes$Ledger")
            self.assertAlmostEqual(bytes_in(row[2]) / sent, 1, delta=0.005)
            # A node may send a last frame between its report and the end of the trace.
            for place, key in ((2, "messages"), (3, "bytes")):
                self.assertAlmostEqual(sum(link[place] for link in trace["links"]) / stats["dsm"][key], 1, delta=0.005)

    def test_the_sites_of_grouped_objects_add_up_to_their_class(self):
        self.write("Linked.java", LINKED)
        self.cluster(2, "--jit=off", "--migration=off", "--traffic-file=traffic.json", "Linked.java")
        traffic = json.loads((self.folder / "traffic.json").read_text())
        (links,) = (each for each in traffic["classes"] if each["name"] == "Linked$Link")
        (site,) = (each for each in traffic["sites"] if each["class"] == "Linked$Link")
        self.assertGreater(site["messages"], 5 * links["messages"])  # So they did travel in groups.
        self.assertAlmostEqual(site["bytes"] / links["bytes"], 1, delta=0.02)

    def test_a_released_trace_says_that_its_bytes_are_sizes(self):
        with reported(self, V1 / "cluster/stats.json", V1 / "cluster/trace.json") as page:
            self.assertIn("Size of the objects", page.text("#traffic thead"))


class FilesOfTwoRuns(HardwareTest):
    def test_two_runs_of_one_program_are_refused(self):
        self.probe(RECORD, "collect")
        self.assertNotIn("warning", self.vm("report", "stats.json", "trace.json").stderr)
        self.probe(["--stats-file=again.json"], "collect")
        self.assert_refused(1, ["report", "again.json", "trace.json"], "again.json and trace.json are of different runs")
        self.assert_refused(1, ["report", V1 / "run/stats.json", "trace.json"], "are of different runs")

    def test_released_files_that_contradict_each_other_are_shown_apart_with_a_warning(self):
        for stats, trace, sign in (("cluster", "run", "12 kernel calls"), ("run", "cluster", "2 nodes")):
            said = self.vm("report", V1 / stats / "stats.json", V1 / trace / "trace.json").stderr
            self.assertIn(f"are of different runs: the trace has {sign}", said)
            with opened(self, "report.html") as page:
                self.assertIn("are of different runs", page.text("header .warning"))
                self.assertNotIn("waited longest", page.text("#summary"))

    def test_an_exploration_leaves_out_the_trace_of_another_run(self):
        shutil.copytree(V1 / "explorations/offload", self.folder / "exploration")
        self.probe(["--trace-file=exploration/trace.json"], "collect")
        with reported(self, "exploration") as page:
            self.assertIn("is of none of the exploration's runs", page.text("header .warning"))
            self.assertNotIn("timeline", page.sections())
