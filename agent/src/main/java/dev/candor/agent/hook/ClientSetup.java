package dev.candor.agent.hook;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a task needs to use the {@code candor} command, beside the server's address and its token.
 *
 * @param bin the folder of this agent's own command
 * @param libexec the folder of the programs that Candor brings for tasks
 * @param caFile the authorities that this agent trusts, if not Java's
 */
public record ClientSetup(@Nullable Path bin, @Nullable Path libexec, @Nullable Path caFile) {
  public static final ClientSetup NONE = new ClientSetup(null, null, null);
}
