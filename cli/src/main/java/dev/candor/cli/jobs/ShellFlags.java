package dev.candor.cli.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Failure;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.JobFile;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The flags that describe the job of a shell. */
public final class ShellFlags {
  /** The task itself only holds the room. The shell is its main step. */
  private static final List<String> IDLE = List.of("sh", "-c", "while :; do sleep 86400; done");

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Option(names = "--name", paramLabel = "NAME", description = "The job's name. Default: shell.")
  private String name = "shell";

  @Mixin private @Nullable RequestFlags request;
  @Mixin private @Nullable PlaceFlags place;
  @Mixin private @Nullable ProcessFlags process;
  @Mixin private @Nullable SettingFlags setting;

  public Submission submission() {
    FlagDocument job = new FlagDocument();
    job.put("command", IDLE);
    job.put("interactive", true);
    job.put("--name", name);
    requireNonNull(request).addTo(job);
    requireNonNull(place).addTo(job);
    requireNonNull(process).addTo(job, requireNonNull(setting));
    try {
      JobFile.parse(job.text());
    } catch (InvalidInput fault) {
      throw new ParameterException(requireNonNull(command).commandLine(), job.explain(fault));
    }
    return setting.send(job.text(), fault -> new Failure(job.explain(fault)));
  }
}
