package dev.candor.agent;

import dev.candor.agent.check.CheckOptions;
import dev.candor.agent.hook.AgentLimits;
import dev.candor.agent.hook.ClientSetup;
import dev.candor.model.resource.Resources;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * How to start an agent.
 *
 * @param servers addresses of one cluster, of which it finds the one that leads
 * @param name null takes the host's
 * @param resources override what is detected, one by one
 * @param address where the other members of a gang reach this node; null leaves it to the server
 * @param anyUser run even the jobs of users who have no right to an account here
 */
public record AgentOptions(
    List<URI> servers,
    String token,
    Path data,
    @Nullable String name,
    Resources resources,
    SortedMap<String, String> labels,
    @Nullable String address,
    SSLContext tls,
    boolean anyUser,
    AgentLimits limits,
    ClientSetup client,
    CheckOptions checks,
    Isolation isolation) {
  /** Without the token. */
  @Override
  public String toString() {
    return "an agent of " + servers + " in " + data;
  }
}
