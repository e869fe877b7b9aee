package dev.candor.agent.hook;

import dev.candor.agent.process.Exports;
import dev.candor.model.protocol.TaskToken;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Lets a task act for itself: it gets the way to the cluster, and a token that lasts as long as it
 * runs.
 */
public record AccessHook(List<URI> servers, ClientSetup setup, String node, String identity)
    implements Hook {
  private static final String SERVER = "CANDOR_SERVER";
  private static final String TOKEN = "CANDOR_TOKEN";

  @Override
  public void prepare(Plan plan) {
    describe(plan);
  }

  @Override
  public void describe(Plan plan) {
    Map<String, String> variables = plan.jobVariables;
    // A job that names a server of its own must not send this cluster's token there.
    if (!variables.containsKey(SERVER)) {
      variables.put(SERVER, servers.stream().map(URI::toString).collect(Collectors.joining(",")));
      variables.putIfAbsent(TOKEN, TaskToken.sign(identity, node, plan.launch.id()).secret());
      if (setup.caFile() != null) {
        variables.putIfAbsent("CANDOR_CA_FILE", setup.caFile().toString());
      }
    }
    if (setup.bin() != null) {
      plan.last = Exports.ensuring("candor", setup.bin().toString());
    }
    String program = plan.launch.command().getFirst();
    if (setup.libexec() != null && program.startsWith("candor-")) {
      plan.last = plan.last.and(Exports.ensuring(program, setup.libexec().toString()));
    }
  }

  /** Without the identity, which is a secret. */
  @Override
  public String toString() {
    return "the way to " + servers;
  }
}
