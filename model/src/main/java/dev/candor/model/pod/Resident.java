package dev.candor.model.pod;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.resource.Resources;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pod on a node, as other pods and preemption must see it.
 *
 * @param attempt null if no attempt stands for it, as for another scheduler's pod
 * @param load the room that it takes, beyond what its attempt holds
 * @param budgets the disruption budgets that it falls under
 */
public record Resident(
    String node,
    @Nullable AttemptId attempt,
    Resources load,
    List<String> marks,
    List<String> budgets) {}
