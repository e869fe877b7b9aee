package dev.candor.server.loop;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.node.NodeSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An agent's hello, with its address filled in and its identity hashed.
 *
 * @param admin whether it came with an admin's token
 */
public record Greeting(
    @Nullable String cluster,
    String identityHash,
    NodeSpec node,
    List<AttemptId> attempts,
    boolean admin) {}
