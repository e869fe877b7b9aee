package dev.candor.cli.federation;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Converters;
import dev.candor.cli.terminal.Table;
import dev.candor.client.Federation;
import dev.candor.model.api.PolicyView;
import dev.candor.model.api.RoutingPolicy;
import dev.candor.model.text.Json;
import dev.candor.model.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "policy",
    header = {"candor policy show", "candor policy set weighted east=3 west=1 --queue lab"},
    description = "Show, set or remove the policies by which a federation chooses a job's cluster.",
    subcommands = {
      PolicyCommand.Show.class,
      PolicyCommand.Choose.class,
      PolicyCommand.Remove.class
    })
public final class PolicyCommand {
  private static final String ABOUT_QUEUE =
      "The queue, with those beneath it. Default: all that have no other policy.";

  PolicyCommand() {}

  private static void show(Context context, List<PolicyView> policies) {
    Table table = new Table("QUEUE", "POLICY", "CLUSTERS");
    for (PolicyView policy : policies) {
      boolean even = policy.clusters().stream().allMatch(share -> share.weight() == 1);
      table.row(
          Objects.requireNonNullElse(policy.queue(), "*"),
          policy.policy().code(),
          policy.clusters().isEmpty()
              ? "*"
              : policy.clusters().stream()
                  .map(share -> share.name() + (even ? "" : "=" + share.weight()))
                  .collect(Collectors.joining(" ")));
    }
    table.print(context.out());
  }

  @Command(
      name = "show",
      header = "candor policy show",
      description = {
        "List the policies in force.",
        "",
        "* stands for all other queues, and for all clusters."
      })
  static final class Show extends FederationCommand {
    @Override
    int run(Federation federation) {
      print(federation.policies().all(), page -> show(context, page.items()));
      return ExitCode.OK;
    }
  }

  @Command(
      name = "set",
      header = {
        "candor policy set least_loaded",
        "candor policy set weighted east=3 west=1 --queue lab",
        "candor policy set priority west east --queue urgent"
      },
      description = {
        "Set the policy for new jobs.",
        "",
        "A policy that is refused changes nothing."
      })
  static final class Choose extends FederationCommand {
    @Parameters(
        index = "0",
        paramLabel = "POLICY",
        description = "soonest_start, weighted, priority, least_loaded or hash.")
    private RoutingPolicy policy = RoutingPolicy.SOONEST_START;

    @Parameters(
        index = "1..*",
        paramLabel = "CLUSTER[=WEIGHT]",
        description =
            "The only clusters to use, in order of priority. Default: all, with equal weights.")
    private List<String> clusters = new ArrayList<>();

    @Option(
        names = {"-q", "--queue"},
        paramLabel = "QUEUE",
        converter = Converters.QueuePath.class,
        description = ABOUT_QUEUE)
    private @Nullable String queue;

    @Override
    int run(Federation federation) {
      ObjectNode request = Json.MAPPER.createObjectNode().put("policy", policy.code());
      ObjectNode weights = request.putObject("clusters");
      for (String word : clusters) {
        String[] parts = word.split("=", 2);
        if (weights.has(parts[0])) {
          throw usage("cluster " + Words.quote(parts[0]) + " is given twice");
        }
        weights.put(parts[0], parts.length == 2 ? parts[1] : "1");
      }
      print(federation.setPolicy(queue, request.toString()), set -> show(context, List.of(set)));
      return ExitCode.OK;
    }
  }

  @Command(
      name = "remove",
      header = "candor policy remove --queue lab",
      description = "Remove a policy, so that the next one above it holds.")
  static final class Remove extends FederationCommand {
    @Option(
        names = {"-q", "--queue"},
        paramLabel = "QUEUE",
        converter = Converters.QueuePath.class,
        description = ABOUT_QUEUE)
    private @Nullable String queue;

    @Override
    int run(Federation federation) {
      federation.removePolicy(queue);
      context.remark("The policy is removed.");
      return ExitCode.OK;
    }
  }
}
