# Loaded into each Python process of a gate, through PYTHONPATH. It listens to pytest or unittest if one of them starts,
# and adds no option or output.
import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))
STOPPED_EARLY = "it stopped before its last test"


class Report(object):
    def __init__(self, runner, folder):
        import time

        self.runner = runner
        self.path = os.path.join(folder, "%d-%d.json" % (os.getpid(), time.time() * 1000))
        self.tests = []
        self.problem = None
        self.write(finished=False)

    def write(self, finished):
        import json

        report = {"runner": self.runner, "tests": self.tests}
        if self.problem or not finished:
            report["problem"] = self.problem or STOPPED_EARLY
        try:
            with open(self.path, "w") as file:
                json.dump(report, file)
        except Exception:
            pass  # A missing report must not fail the gate.


def start_report(runner):
    """Only the outermost runner reports, because one that a test starts is a part of that test."""
    folder = os.environ.pop("COUNTERSIGN_REPORTS", None)
    if not folder:
        return None
    others = [entry for entry in os.environ.pop("PYTHONPATH", HERE).split(os.pathsep) if entry != HERE]
    if others:
        os.environ["PYTHONPATH"] = os.pathsep.join(others)
    return Report(runner, folder)


class PytestListener(object):
    def __init__(self, report, config):
        self.report = report
        self.config = config
        self.by_id = {}

    def find_test(self, node_id):
        if node_id not in self.by_id:
            # The parameters in brackets may hold colons.
            address, bracket, parameters = node_id.partition("[")
            parts = address.split("::")
            file = os.path.join(str(getattr(self.config, "rootpath", None) or self.config.rootdir), parts[0])
            name = parts[-1] + bracket + parameters if len(parts) > 1 else file
            self.by_id[node_id] = {"name": name, "groups": parts[1:-1], "file": file, "status": "passed"}
            self.report.tests.append(self.by_id[node_id])
        return self.by_id[node_id]

    def pytest_runtest_logreport(self, report):
        test = self.find_test(report.nodeid)
        if report.failed:
            crash = getattr(report.longrepr, "reprcrash", None)
            test.update(status="failed", message=crash.message if crash else str(report.longrepr)[-500:])
        elif report.skipped and test["status"] != "failed":
            test["status"] = "skipped"

    def pytest_collectreport(self, report):
        if report.failed:
            self.report.problem = "%s failed outside a test" % report.nodeid
        if not report.passed:
            self.pytest_runtest_logreport(report)

    def pytest_sessionfinish(self, session, exitstatus):
        self.report.write(finished=exitstatus in (0, 1, 5) and len(self.by_id) >= session.testscollected)


def watch_pytest(module):
    get_config = module.get_config

    def get_watched_config(*args, **options):
        config = get_config(*args, **options)
        report = start_report("pytest")
        if report:
            config.pluginmanager.register(PytestListener(report, config))
        return config

    module.get_config = get_watched_config


def describe_case(case, status, trace=None):
    case = getattr(case, "test_case", case)  # A subtest counts as its test.
    kind = type(case)
    test = {"name": getattr(case, "_testMethodName", str(case)), "groups": [kind.__name__], "status": status}
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    if kind.__module__.startswith("unittest.") or kind.__module__ == "doctest":
        test.update(name=case.id(), groups=[])
    elif file:
        test["file"] = os.path.abspath(file)
    if trace:
        lines = trace.strip().splitlines()[1:]
        test["message"] = "\n".join(line for line in lines if not line.startswith("  "))
    return test


def listen_to_unittest(report, result):
    tests = {}
    start_test, stop_run = result.startTest, result.stopTestRun

    def start_watched_test(case):
        tests[case.id()] = describe_case(case, "passed")
        start_test(case)

    def stop_watched_run():
        stop_run()
        for case, _ in result.skipped + result.expectedFailures:
            if not hasattr(case, "test_case"):
                tests[case.id()] = describe_case(case, "skipped")
        for case, trace in result.failures + result.errors + [(case, None) for case in result.unexpectedSuccesses]:
            tests[getattr(case, "test_case", case).id()] = describe_case(case, "failed", trace)
            if type(case).__name__ in ("_ErrorHolder", "_FailedTest"):
                report.problem = "%s failed outside a test" % case.id()
        report.tests = list(tests.values())
        report.write(finished=not result.shouldStop)

    result.startTest, result.stopTestRun = start_watched_test, stop_watched_run


def watch_unittest(module):
    make_result = module.TextTestRunner._makeResult

    def make_watched_result(runner):
        result = make_result(runner)
        report = start_report("unittest")
        if report:
            listen_to_unittest(report, result)
        return result

    module.TextTestRunner._makeResult = make_watched_result


class ImportWatcher(object):
    """Calls a function once its module has been imported, so that nothing is imported early."""

    waiting = {"_pytest.config": watch_pytest, "unittest.runner": watch_unittest}

    def find_spec(self, name, path=None, target=None):
        watch = self.waiting.pop(name, None)
        if watch is None:
            return None
        import importlib.machinery

        spec = importlib.machinery.PathFinder.find_spec(name, path)
        if spec and isinstance(spec.loader, importlib.machinery.SourceFileLoader):
            execute = spec.loader.exec_module

            def execute_and_watch(module):
                execute(module)
                watch(module)

            spec.loader.exec_module = execute_and_watch
        return spec


if os.environ.get("COUNTERSIGN_REPORTS") and sys.version_info[0] >= 3:
    sys.meta_path.insert(0, ImportWatcher())

# This file stands in front of any other sitecustomize, which must still run.
sys.path[:] = [entry for entry in sys.path if entry != HERE]
this_module = sys.modules.pop("sitecustomize")
try:
    import sitecustomize  # noqa: F401
except ImportError as error:
    if "sitecustomize" not in str(error):
        raise
finally:
    sys.modules.setdefault("sitecustomize", this_module)
