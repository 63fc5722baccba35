import sys
import unittest
from pathlib import Path
from xml.etree import ElementTree

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools"))
import plot_performance as plot  # noqa: E402

HEAD = "| Case | What is timed | Time | Limit or peer | Target |\n| --- | --- | --- | --- | --- |\n"


class PlotPerformance(unittest.TestCase):
    def test_bars_and_limits_are_shares_of_their_targets_in_any_units(self) -> None:
        page = ("Words.\n\n" + HEAD + "| `a` | x | 1,500 µs | 0.3 ms: the bus | 3 ms |\n| `b` | y | 5 µs | | |\n"
                "| `c<` | z | 2.5 µs | EnTT | 2,000 ns: **missed** |\n\n| Other | Time |\n| --- | --- |\n| d | 1 ms |\n")
        picture = ElementTree.fromstring("\n".join(plot.draw(list(plot.read_figures(page)))))
        bars = [(bar.get("width"), bar.get("fill")) for bar in picture.findall("{*}rect") if bar.get("x") == "210"]
        self.assertEqual(bars, [("200", plot.MET), ("500", plot.MISSED)])
        self.assertEqual([dot.get("cx") for dot in picture.findall("{*}circle")][1:], ["250"])

    def test_a_target_that_is_no_time_names_its_case(self) -> None:
        with self.assertRaisesRegex(ValueError, "`a`: its time and its target"):
            list(plot.read_figures(HEAD + "| `a` | x | 1 µs | | twice b |\n"))


if __name__ == "__main__":
    unittest.main()
