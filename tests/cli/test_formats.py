"""The files in tests/formats, which earlier releases wrote, still open whole. Those of a later release are refused."""

import csv
import json
import shutil
import tomllib

from harness import ROOT, VM
from report_harness import opened
from steering import KERNELS, SteeringTest

V1 = ROOT / "tests/formats/v1"
STORED = ROOT / "tests/formats/Stored.java"
SHIPPED = ROOT / "tests/cli/mapping/Shipped.java"
ALIGN = [ROOT / "samples/align/Align.java", ROOT / "samples/align/proteins.fasta"]
SUM = "23988000\n"


def load(path):
    return (tomllib if path.suffix == ".toml" else json).loads(path.read_text())


def keys_of(value, place=""):
    """Every place in a JSON document that holds a value, with its type. The items of a list share one place."""
    if isinstance(value, dict):
        return set().union(*(keys_of(member, f"{place}.{key}") for key, member in value.items()))
    if isinstance(value, list):
        return set().union(*(keys_of(item, f"{place}[]") for item in value))
    return {(place, "number" if type(value) in (int, float) else type(value).__name__)}


def points(chart):
    return [[point[:2] for point in series["points"]] for series in chart["series"]]


class Manifests(SteeringTest):
    def shipped(self, name):
        """The stored manifest, beside the sources that are shipped today."""
        if not (self.folder / "old").exists():
            shutil.copytree(ROOT / "hwbridge/kernels", self.folder / "old")
        shutil.copy(V1 / f"kernels/shipped/{name}.toml", self.folder / f"old/{name}/kernel.toml")
        return f"old/{name}"

    def verified(self, *arguments, calls, fallbacks=0):
        result, stats = self.run_with_stats("--verify-kernels", *arguments)
        totals = stats["hw"]
        counts = (totals["kernel_calls"] + totals["native_calls"], totals["fallbacks"], totals["mismatches"])
        self.assertEqual(counts, (calls, fallbacks, 0), result.stderr)
        return result

    def test_every_shipped_manifest_is_listed(self):
        stored = sorted((V1 / "kernels/shipped").iterdir())
        self.assertEqual(len(stored), 7)
        for path in stored:
            self.shipped(path.stem)
        listing = self.vm("kernel", "list", "--kernel-path=old").stdout
        for path in stored:
            manifest = load(path)
            forms = ", ".join(form for form in ("rtl", "model", "native") if form in manifest)
            lines = [f"{path.stem} ({forms})", manifest["signature"], manifest["description"], f"old/{path.stem}/kernel.toml"]
            self.assertIn("\n    ".join(lines), listing.replace(f"{self.folder}/", ""))

    def test_a_shipped_design_encrypts_and_gives_its_reasons(self):
        mapping = f"--map=Shipped.encrypt={self.shipped('triple-des')}"
        result = self.verified(mapping, SHIPPED, "des", "01" * 24, "8000000000000000", "01", "", calls=1, fallbacks=1)
        self.assertEqual(result.stdout, "95f8a5e5dd31d900\nInvalidKeyException\n")
        self.assertIn("the key does not have 24 bytes", result.stderr)

    def test_a_shipped_model_and_a_shipped_library(self):
        self.verified(f"--map=Align.align={self.shipped('smith-waterman')}:model", *ALIGN, calls=66)
        fft = "float[] re = {1, 2, 3, 4}; fft(re, new float[4]); System.out.println(java.util.Arrays.toString(re));"
        self.write("Main.java", f"class Main {{ static void fft(float[] re, float[] im) {{}} public static void main(String[] a) {{ {fft} }} }}")
        self.assert_prints("[10.0, -2.0, -2.0, -2.0]", "--trust-kernels", f"--map=Main.fft={self.shipped('fftw')}", "Main.java")

    def test_a_scaffold_says_that_it_is_unfinished_and_runs_once_it_is_filled_in(self):
        self.vm("kernel", "new", "scaffolded", "Stored.total", STORED)
        shutil.copy(V1 / "kernels/scaffolded.toml", self.folder / "scaffolded/kernel.toml")
        result = self.verified("--map=Stored.total=scaffolded", STORED, "sum", calls=0, fallbacks=12)
        self.assertEqual(result.stdout, SUM)
        self.assertIn("not written yet; see scaffolded_kernel.sv", result.stderr)
        model = self.folder / "scaffolded/model.c"
        body = """int64_t sum = 0;
                  const int32_t* data = ferry_fetch(model, arg_data, 4 * (size_t)arg_data_length);
                  for (int32_t i = 0; i < arg_data_length; i++) sum += data[i];
                  return sum;"""
        model.write_text(model.read_text().replace("// The computation goes here.", body))
        self.assertEqual(self.verified("--map=Stored.total=scaffolded:model", STORED, "sum", calls=12).stdout, SUM)

    def test_imported_designs(self):
        mappings = [f"--map=Stored.scale={V1}/kernels/imported-stream", f"--map=Stored.add={V1}/kernels/imported-hls"]
        result = self.verified(*mappings, STORED, "transform", calls=2)
        self.assertEqual(result.stdout, "3 [7, 14, -35] [101, 102, -126]\n")


class Settings(SteeringTest):
    def figures(self, path):
        """For each key of a profile and of its bases: the value, and the source if it is not assumed."""
        profile = load(path)
        figures = self.figures(path.parent / f"{profile['base'].removesuffix('.toml')}.toml") if "base" in profile else {}
        for table in ("host", "link", "fpga"):
            for key, figure in profile.get(table, {}).items():
                figure = figure if isinstance(figure, dict) else {"value": figure}
                figures[f"{table}.{key}"] = (figure["value"], figure.get("source", ""))
        return figures

    def test_every_figure_of_every_platform(self):
        paths = sorted((V1 / "platforms").iterdir())
        self.assertEqual(len(paths), 6)
        option = "--platform=" + ",".join(map(str, paths))
        platforms = json.loads(self.vm("explore", "--format=json", "--no-generate", option, STORED, "sum").stdout)["platforms"]
        for path, platform in zip(paths, platforms, strict=True):
            read = {each["key"]: (each["value"], each["source"]) for each in platform["parameters"]}
            self.assertLessEqual(self.figures(path).items(), read.items(), path.name)

    def test_requirements(self):
        options = [f"--requirements={V1}/requirements.toml", f"--kernel-path={KERNELS}", "--trace=hw"]
        result = self.vm("run", *options, STORED, "sum")
        self.assertEqual(result.stdout, SUM)
        self.assertIn("total misses error=1e-05 latency_us=0.001 mib_per_second=7e+09", result.stderr)

    def test_a_device_list(self):
        shutil.copy(V1 / "devices.toml", self.folder)
        shutil.copytree(V1 / "platforms", self.folder / "platforms")
        board = ["-shared", "-fPIC", "-I", VM.parents[1] / "include", KERNELS / "board-plugin/board.c", "-o", "board.so"]
        self.vm(*board, executable="cc")
        self.assertIn("listens", self.start("manager", "devices.toml").stderr.readline())
        status = self.vm("manager", "status").stdout
        self.assertRegex(status, r"(?s)emulated .* of 96 MiB.*slot 2: empty, free\ncard0 \(Example board\): in the pool")
        totals = self.run_with_stats("--map=Stored.total=total", STORED, "sum")[1]["hw"]
        self.assertEqual((totals["kernel_calls"], totals["fpga_memory_share_bytes"]), (12, 16 << 20))


class Reports(SteeringTest):
    def report(self, *names):
        self.assertNotIn("warning", self.vm("report", *(V1 / name for name in names)).stderr)
        return opened(self, "report.html")

    def assert_holds(self, page, kind, path):
        """The page has every value of the file."""
        self.assertEqual(json.loads(page.text("#data"))[kind], json.loads(path.read_text().replace("\u00a0", " ")))

    def assert_has_every_event(self, page, path):
        trace = json.loads(page.text("#data"))["trace"]
        events = [event for event in load(path)["traceEvents"] if event["ph"] != "M"]
        self.assertEqual((trace["events"], trace["unreadable"]), (len(events), 0))

    def test_a_run(self):
        with self.report("run/stats.json", "run/trace.json") as page:
            self.assert_holds(page, "stats", V1 / "run/stats.json")
            self.assert_has_every_event(page, V1 / "run/trace.json")
            self.assertEqual(page.rows("pauses"), [["full", "2", "774 µs", "984 µs", "1.55 ms"]])
            self.assertEqual(page.rows("slots"), [["node 0, stratix-pci slot 0", "total", "12", "535 µs", "19.1%"]])
            self.assertEqual([max(y for _, y in points(chart)[0]) for chart in page.charts("heap")], [1059400, 8016])
            self.assertIn(["link.latency_us", "the link's latency", "10"], page.rows("assumptions"))

    def test_a_run_on_a_cluster(self):
        with self.report("cluster/stats.json", "cluster/trace.json") as page:
            self.assert_holds(page, "stats", V1 / "cluster/stats.json")
            self.assert_has_every_event(page, V1 / "cluster/trace.json")
            self.assertEqual(page.rows("traffic"), [["Stored$Tally", "4", "16 B", "10", "1.34 ms"]])
            self.assertIn(["Grant", 4], points(page.charts("traffic")[0])[0])
            self.assertIn("Stored$Tally", page.text("#sequence"))

    def test_a_chart(self):
        with self.report("run/chart.json") as page:
            time, sent = page.charts("chart-1")
            self.assertEqual((time["title"], time["basis"], sent["basis"]), ("Time", "measured", "modelled"))
            self.assertEqual((points(time), points(sent)), ([[[1, 4], [2, 2.25]], [[2, 3.5]]], [[[1, 64], [2, 512]]]))
            self.assertIn("Two protocols", page.text("#chart-1"))

    def test_explorations(self):
        for name, section, cells in (
            ("candidates", "candidates", ["Stored.total", "51.6%", "12", "candidate"]),
            ("offload", "runs", ["0.16×", "0.00285×", "1.81 ms"]),
            ("protocols", "causes", ["Stored.share(Stored.java:50)", "Stored$Tally", "4", "68 B"]),
        ):
            folder = V1 / "explorations" / name
            with self.subTest(name), self.report(folder) as page:
                self.assert_holds(page, "exploration", folder / "exploration.json")
                self.assert_has_every_event(page, folder / "trace.json")
                self.assertEqual(page.text(".command"), load(folder / "exploration.json")["recommendation"]["command"])
                self.assertTrue(any(set(cells) <= set(row) for row in page.rows(section)), page.rows(section))


class FilesForScripts(SteeringTest):
    """A script that reads a stored file must find the same keys in the one that Ferry writes today."""

    def assert_has_the_keys_of(self, stored, name):
        self.assertEqual(keys_of(load(V1 / stored)) - keys_of(load(self.folder / name)), set())

    def test_the_profile_and_the_statistics_of_a_run(self):
        self.vm("run", "--profile-file=profile.json", STORED, "sum")
        self.assert_has_the_keys_of("run/profile.json", "profile.json")
        for path in (V1 / "run/profile.json", self.folder / "profile.json"):
            (total,) = (method for method in load(path)["methods"] if method["name"] == "Stored.total")
            self.assertEqual((total["calls"], total["bytecodes"], total["data"]["reached_bytes"]), (12, 336_168, 96_000))
        self.run_with_stats("--platform=stratix-pci", "--map=Stored.total=total", "--placement=held", STORED, "sum")
        self.assert_has_the_keys_of("run/stats.json", "stats.json")

    def test_the_traffic_and_the_statistics_of_a_cluster(self):
        files = ["--traffic-file=traffic.json", "--stats-file=stats.json"]
        self.vm("cluster", "-n", "2", "--protocol=lsi", *files, STORED, "share")
        self.assert_has_the_keys_of("cluster/stats.json", "stats.json")
        self.assert_has_the_keys_of("cluster/traffic.json", "traffic.json")
        for path in (V1 / "cluster/traffic.json", self.folder / "traffic.json"):
            (lock,) = (lock for lock in load(path)["locks"] if lock["name"] == "Stored$Tally")
            self.assertEqual((lock["site"], lock["messages"]), ("Stored.share(Stored.java:50)", 4))

    def test_the_tables_of_an_exploration(self):
        self.vm("explore", "--no-generate", "--platform=xd1", STORED, "sum")
        for name in ("runs.csv", "methods.csv"):
            stored, fresh = (
                next(csv.DictReader((folder / name).read_text().splitlines()))
                for folder in (V1 / "explorations/candidates", self.folder / "exploration")
            )
            self.assertLessEqual(stored.keys(), fresh.keys())


class Versions(SteeringTest):
    RUN = [STORED, "sum"]
    TOML = [
        ("kernels/shipped/fftw.toml", ["kernel", "build", "."]),
        ("platforms/htx.toml", ["run", "--platform=htx.toml", *RUN]),
        ("requirements.toml", ["run", "--requirements=requirements.toml", f"--kernel-path={KERNELS}", *RUN]),
        ("devices.toml", ["manager", "devices.toml"]),
    ]
    JSON = ["run/stats.json", "run/trace.json", "run/chart.json", "explorations/offload/exploration.json"]

    def with_version(self, stored, version):
        """Copies a file here with no version, or with a later one and a key that only that has."""
        path = V1 / stored
        if path.suffix == ".toml":
            name = "kernel.toml" if "kernels" in stored else path.name
            return self.write(name, path.read_text().replace("schema = 1", f"schema = {version}\nlater = 1" if version else ""))
        document = load(path)
        holder, key = (document["otherData"], "format_version") if "otherData" in document else (document, "schema")
        del holder[key]
        holder.update({key: version, "later": 1} if version else {})
        return self.write(path.name, json.dumps(document))

    def test_a_later_version_is_refused_as_such(self):
        for stored, command in self.TOML:
            with self.subTest(stored):
                name = self.with_version(stored, 2).name
                self.assert_refused(1, command, name, "reads schema 1, not 2", "newer Ferry")
        for stored in self.JSON:
            with self.subTest(stored):
                name = self.with_version(stored, 2).name
                self.assert_refused(1, ["report", name], name, "2, and this Ferry reads only 1")

    def test_a_file_without_a_version_has_the_first(self):
        shutil.copy(ROOT / "hwbridge/kernels/fftw/fftw.c", self.folder)
        for stored, command in self.TOML[:-1]:
            with self.subTest(stored):
                self.with_version(stored, None)
                self.vm(*command)
        self.write("devices.toml", '[[device]]\nname = "card"\nplatform = "htx"\n')
        self.assertIn("listens", self.start("manager", "devices.toml").stderr.readline())
        for stored in self.JSON:
            with self.subTest(stored):
                self.vm("report", self.with_version(stored, None).name)
