package dev.candor.model.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.attempt.Missing;
import org.jspecify.annotations.Nullable;

/**
 * A node that the tasks of one group of a job do not go to.
 *
 * @param missing what the node lacks, for which it is passed over for good
 * @param until or else, how long it is avoided after failures in a row there
 */
public record PassedOver(
    int group,
    String node,
    @Nullable Missing missing,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long until) {}
