package dev.candor.cli.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Converters;
import dev.candor.cli.command.Failure;
import dev.candor.cli.connect.Advice;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.client.CandorClient;
import dev.candor.client.Reply;
import dev.candor.model.api.JobView;
import dev.candor.model.api.WhyView;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.JobChange;
import dev.candor.model.text.Json;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "update",
    header = {
      "candor update 41 --time-limit 40m",
      "candor update 41 --queue scratch --memory 12Gi",
      "candor update 41 --time-limit 8h --dry-run",
      "candor update 41 --remedy 1"
    },
    description = {
      "Change a job, without losing the time that it has waited.",
      "",
      "While it runs, only its time limit, priority and max_parallel can change. Anything not given stays as it is. An amount of 0 drops that resource, and --node-selector replaces the whole selector."
    })
public final class UpdateCommand extends ClientCommand {
  @Parameters(paramLabel = "JOB", converter = Converters.Name.class, description = "The job's id.")
  private String id = "";

  @Option(
      names = "--remedy",
      paramLabel = "N",
      converter = Converters.FromOne.class,
      description = "Apply the remedy that 'candor why' now lists under this number.")
  private @Nullable Integer remedy;

  @Mixin private @Nullable RequestFlags request;

  @Option(names = "--any-node", description = "Drop the node selector.")
  private boolean anyNode;

  @Option(
      names = "--group",
      paramLabel = "NAME",
      description = "Change the request, time limit or selector of only this group.")
  private @Nullable String group;

  @Option(
      names = "--dry-run",
      description = "Change nothing; show which jobs would start at another time.")
  private boolean dryRun;

  @Override
  public Integer call() {
    FlagDocument change = fromFlags();
    if (remedy != null && (group != null || !change.isEmpty())) {
      throw usage("--remedy cannot be combined with another change");
    }
    if (remedy == null && change.isEmpty()) {
      throw usage("give something to change, such as --time-limit 40m or --remedy 1");
    }
    if (dryRun) {
      if (remedy != null) {
        throw usage(
            "--remedy takes no --dry-run; 'candor why' already shows what each remedy would do");
      }
      print(
          send(change, text -> client().dryRunUpdate(id, text)),
          new DryRunText(context)::printEffects);
      return ExitCode.OK;
    }
    Reply<JobView> reply =
        remedy == null ? send(change, text -> client().update(id, text)) : applyRemedy(remedy);
    print(reply, job -> context.out().line(JobWords.standing(job, context.out())));
    JobWords.warnAbout(context, reply.value());
    return ExitCode.OK;
  }

  private FlagDocument fromFlags() {
    FlagDocument change = new FlagDocument();
    requireNonNull(request).addTo(change);
    if (anyNode) {
      if (request.selectsNodes()) {
        throw usage("choose one of --any-node and --node-selector");
      }
      change.put(new FlagDocument.Entry("--any-node", "node_selector", Map.of()));
    }
    return change;
  }

  private <T> Reply<T> send(FlagDocument change, Function<String, Reply<T>> request) {
    change.put("--group", group);
    try {
      JobChange.parse(change.text());
    } catch (InvalidInput fault) {
      throw usage(change.explain(fault));
    }
    return Advice.blaming(
        fault -> new Failure(change.explain(fault)), () -> request.apply(change.text()));
  }

  private Reply<JobView> applyRemedy(int number) {
    CandorClient client = client();
    WhyView why = client.why(id).value();
    if (why.reason() == null) {
      throw new Failure("job %s does not wait, so it needs no remedy".formatted(id));
    }
    if (number > why.remedies().size()) {
      throw new Failure(
          "job %s has no remedy %s now; see 'candor why %s'".formatted(id, number, id));
    }
    WhyView.Remedy chosen = why.remedies().get(number - 1);
    if (chosen.change().isEmpty()) {
      throw new Failure(
          "remedy %s (%s) is not a change to the job%s"
              .formatted(
                  number,
                  chosen.message(),
                  chosen.command() == null ? "" : "; to apply it, run '" + chosen.command() + "'"));
    }
    Reply<JobView> reply = client.update(id, Json.MAPPER.writeValueAsString(chosen.change()));
    // The list may have changed since it was read, so say which one this was.
    context.remark("Applied remedy %s: %s.".formatted(number, chosen.message()));
    return reply;
  }
}
