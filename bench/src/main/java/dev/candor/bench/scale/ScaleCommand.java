package dev.candor.bench.scale;

import dev.candor.bench.report.Report;
import dev.candor.bench.rig.Rig;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "scale",
    description = "Load one server with simulated nodes and a deep backlog, flood it, and kill it.")
public final class ScaleCommand implements Callable<Integer> {
  @Mixin private Sizes sizes = new Sizes();
  @Mixin private Report report = new Report();

  @Override
  public Integer call() throws IOException, InterruptedException {
    sizes.check();
    try (Rig rig = new Rig()) {
      new ScaleRun(rig, sizes, report).run();
    } catch (RuntimeException gaveOut) {
      // What was measured until then took long, and tells how far the server came.
      var _ = report.print();
      throw gaveOut;
    }
    return report.print();
  }
}
