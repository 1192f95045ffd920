"""Drives the evenkeel on the PATH. The build runs these against its own cluster."""

import logging
import os
import re
import subprocess
import sys
import tempfile
import time
import unittest
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import evenkeel
from evenkeel import _options

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "python.md"


class OptionsTest(unittest.TestCase):
    def test_keywords_become_options(self):
        options = {
            "top_k": 3,
            "min_value": -0.5,
            "overwrite": True,
            "parts": False,
            "report": None,
            "header": False,
            "columns": ["x", "y"],
            "entries": [["user", "item"], ["item", "tag"]],
            "id_file": [Path("a.txt"), "-b.txt"],
            "timeout": timedelta(minutes=1),
            "settings": {"evenkeel.tls": True},
        }
        self.assertEqual(
            " ".join(_options.to_words(options)),
            "--top-k=3 --min-value=-0.5 --overwrite --no-header --columns=x,y --entries=user,item"
            " --entries=item,tag --id-file=a.txt --id-file=-b.txt --timeout=60000ms"
            " -D evenkeel.tls=true",
        )

    def test_any_collection_is_a_list(self):
        options = {"exclude": {"*.tmp"}, "columns": {"x": 1, "y": 2}.keys()}
        self.assertEqual(list(_options.to_words(options)), ["--exclude=*.tmp", "--columns=x,y"])

    def test_the_typed_keywords_are_the_commands_options(self):
        script = subprocess.run(["evenkeel", "completion"], capture_output=True, text=True).stdout
        left_to_the_package = {"D", "json", "quiet", "verbose", "help", "app", "dry_run"}
        shared = set(_options.ConnectionOptions.__annotations__) - {"settings"}
        for command in ("multiply", "nearest", "convert", "run", "export", "start"):
            with self.subTest(command):
                listed = re.search(f"options:{command}\\) echo '(.*)'", script)[1].split()
                options = {word.lstrip("-").replace("-", "_") for word in listed}
                typed = getattr(_options, f"{command.title()}Options").__annotations__
                self.assertEqual(options - left_to_the_package, shared | set(typed))

    def test_a_missing_program_is_named(self):
        with self.assertRaisesRegex(evenkeel.EvenkeelError, "Cannot run no-such-evenkeel.*PATH"):
            evenkeel.Client("no-such-evenkeel").convert("a.csv", "a.npy")


class InDirectory(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(directory.name)
        self.directory = Path.cwd()

    def wait_for(self, name):
        deadline = time.monotonic() + 120
        while not Path(name).exists():
            self.assertLess(time.monotonic(), deadline, f"{name} has not appeared")
            time.sleep(0.05)


class LocalTest(InDirectory):
    client = evenkeel.Client(local=True, fs="file:///")

    def test_matrix_jobs_and_export(self):
        Path("-a $(x).csv").write_text("1,2\n3,4\n")
        converted = self.client.convert("-a $(x).csv", Path("a.npy"), dtype="float32").wait()
        product = self.client.multiply("a.npy", "a.npy", "out/c.csv")
        search = self.client.nearest("a.npy", "out/n.csv", metric="dot", top_k=1)

        self.assertEqual((converted.rows, converted.columns), (2, 2))
        self.assertEqual(product.wait().result_bytes, Path("out/c.csv").stat().st_size)
        self.assertGreater(sum(worker.tasks for worker in search.wait().workers), 0)
        with self.assertLogs("evenkeel", logging.INFO) as logged:
            exported = self.client.export("out", "copy").wait()
        self.assertEqual(exported.files, 2)
        self.assertIn("2 files exported", "".join(logged.output))
        self.assertEqual(Path("copy/c.csv").read_text().split(), ["7.0,10.0", "15.0,22.0"])
        self.assertEqual(Path("copy/n.csv").read_text().split()[1:], ["0,1,1,11.0", "1,0,1,11.0"])

    def test_each_way_of_failing_has_its_exception(self):
        refused = self.client.multiply("absent.npy", "absent.npy", "c.npy")
        failed = self.client.run(["true", "exit 3"], results="failing")

        with self.assertRaisesRegex(evenkeel.BadInputError, "absent.npy does not exist"):
            refused.wait()
        with self.assertRaises(evenkeel.JobFailedError) as caught:
            failed.wait()
        self.assertEqual(caught.exception.details["commandsFailed"], 1)

    def test_a_timeout_leaves_the_job_running_and_a_with_block_cancels_it(self):
        with self.client.run([f"touch {self.directory}/started; sleep 600"]) as job:
            self.wait_for("started")
            with self.assertRaises(TimeoutError):
                job.wait(timeout=0.1)
            self.assertFalse(job.has_ended())

        self.assertRaises(evenkeel.JobCancelledError, job.wait)


class ManualTest(InDirectory):
    def test_the_airflow_task(self):
        class AirflowFailException(Exception):
            pass

        airflow = SimpleNamespace(
            task=lambda retries: lambda function: function,
            AirflowFailException=AirflowFailException,
        )
        modules = dict.fromkeys(["airflow", "airflow.decorators", "airflow.exceptions"], airflow)
        source = re.search("(?s)## In Airflow.*?```python(.*?)```", MANUAL.read_text())[1]
        # It runs on this machine, with its paths in the working directory.
        source = source.replace("yarn=True", 'local=True, fs="file:///"').replace('"/', '"')
        example = {}
        with mock.patch.dict(sys.modules, modules):
            exec(source, example)
        tables = {
            "als/today/userFactors": "id,x,y\nann,1,0\nbob,0,1\n",
            "als/today/itemFactors": "id,x,y\nhat,2,0\npen,0,3\n",
            "ratings": "user,item\nann,hat\n",
        }
        for directory, text in tables.items():
            Path(directory).mkdir(parents=True)
            Path(directory, "part-0.csv").write_text(text)

        self.assertEqual(example["recommend"]("today"), 2)
        self.assertTrue(Path("recs/today.parquet").is_file())
        with self.assertRaisesRegex(AirflowFailException, "tomorrow/userFactors does not exist"):
            example["recommend"]("tomorrow")


@unittest.skipUnless("HADOOP_CONF_DIR" in os.environ, "needs a cluster")
class YarnTest(InDirectory):
    def test_detached_jobs_in_a_standing_application(self):
        client = evenkeel.Client()
        results = f"/tmp/{self.directory.name}"
        with client.start(workers=1, worker_memory="512m") as application:
            command = f"until [ -e {self.directory}/go ]; do sleep 0.1; done"
            job = application.run([command], results=results, detach=True)
            with self.assertRaises(evenkeel.WaitTimeoutError) as caught:
                job.wait(timeout=0.5)
            self.assertEqual(caught.exception.details["status"], "unfinished")
            self.assertFalse(client.status(job.reference).has_ended)

            Path("go").touch()
            result = job.wait()
            self.assertEqual((result.commands, result.application_id), (1, application.id))
            self.assertTrue(result.results.endswith(results))

            endless = application.run(["sleep 600"], results=f"{results}-2", detach=True)
            client.job(endless.reference).cancel()
            self.assertRaises(evenkeel.JobCancelledError, endless.wait)

        self.assertEqual(client.status(application.id).state, "ended")
