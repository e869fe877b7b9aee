package dev.candor.cli.jobs;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Converters;
import dev.candor.cli.command.Times;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** The flags for what a job waits for, and for who is told of its course. */
final class OrderFlags {
  static final class Coming implements ITypeConverter<Instant> {
    private final Context context = Context.ofCommand();

    @Override
    public Instant convert(String text) throws Exception {
      return Converters.of(time -> Times.parseComing(context.clock(), time)).convert(text);
    }
  }

  @Option(
      names = "--after",
      paramLabel = "JOB",
      split = ",",
      hideParamSyntax = true,
      description = "Start only once this job has succeeded. Repeatable.")
  private @Nullable List<String> after;

  @Option(
      names = "--after-any",
      paramLabel = "JOB",
      split = ",",
      hideParamSyntax = true,
      description = "Start only once this job has ended, in any way.")
  private @Nullable List<String> afterAny;

  @Option(
      names = "--after-failure",
      paramLabel = "JOB",
      split = ",",
      hideParamSyntax = true,
      description = "Start only once this job has failed.")
  private @Nullable List<String> afterFailure;

  @Option(
      names = "--after-start",
      paramLabel = "JOB",
      split = ",",
      hideParamSyntax = true,
      description = "Start only once this job has started.")
  private @Nullable List<String> afterStart;

  @Option(
      names = "--after-each",
      paramLabel = "JOB",
      split = ",",
      hideParamSyntax = true,
      description = "Start each task once this job's task of the same number has succeeded.")
  private @Nullable List<String> afterEach;

  @Option(
      names = "--not-before",
      paramLabel = "TIME",
      converter = Coming.class,
      description =
          "Do not start before this time: 2h (from now), 2027-01-05T08:00 or 2027-01-05T08:00:00Z.")
  private @Nullable Instant notBefore;

  @Option(
      names = "--cancel-releases",
      description = "A job that is cancelled also meets --after-failure and --after-start.")
  private boolean cancelReleases;

  @Option(
      names = "--any-dependency",
      description = "Start once any one of its dependencies is met, instead of all.")
  private boolean anyDependency;

  @Option(names = "--hold", description = "Wait until 'candor release'.")
  private boolean hold;

  @Option(
      names = "--notify",
      paramLabel = "WHEN",
      split = ",",
      hideParamSyntax = true,
      description = "Send a notice at any of start, end, failure, preemption and near_limit.")
  private @Nullable List<String> notify;

  @Nullable List<String> after() {
    return after;
  }

  void addTo(FlagDocument job) {
    job.put("--cancel-releases", cancelReleases ? "true" : null);
    job.put("--any-dependency", anyDependency ? "true" : null);
    job.put("--hold", hold ? "true" : null);
    job.put("--notify", notify);
    job.put("--after", after);
    job.put("--after-any", afterAny);
    job.put("--after-failure", afterFailure);
    job.put("--after-start", afterStart);
    job.put("--after-each", afterEach);
    job.put("--not-before", notBefore == null ? null : notBefore.toString());
  }
}
