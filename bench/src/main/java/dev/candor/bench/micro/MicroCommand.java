package dev.candor.bench.micro;

import dev.candor.cli.command.Failure;
import dev.candor.model.text.Words;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.openjdk.jmh.runner.NoBenchmarksException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(name = "micro", description = "Run the JMH benchmarks of the scheduler's hot paths.")
public final class MicroCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "NAME",
      arity = "0..1",
      description = "Only those whose name has this in it, such as Turnover or DeepBacklog.endOne.")
  private String name = "";

  @Override
  public Integer call() {
    try {
      new Runner(new OptionsBuilder().include(Pattern.quote(name)).shouldFailOnError(true).build())
          .run();
      return ExitCode.OK;
    } catch (NoBenchmarksException _) {
      throw new Failure("no benchmark has " + Words.quote(name) + " in its name");
    } catch (RunnerException fault) {
      throw new Failure("a benchmark failed, as it says above: " + fault.getMessage());
    }
  }
}
