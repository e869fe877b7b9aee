package dev.candor.server.notices;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.task.Occasion;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a destination is told. A webhook gets it as JSON.
 *
 * @param id the same if it is sent again
 * @param text one sentence with no free text of a user's, which a chat can show as it is
 * @param message the cause in full, or what else there is to say
 * @param verdict on the failure behind it
 * @param to the address, for mail
 */
public record Notice(
    String id,
    Occasion occasion,
    Instant at,
    String job,
    String name,
    String user,
    String queue,
    String text,
    @Nullable Termination termination,
    @Nullable String message,
    @Nullable String verdict,
    @Nullable TaskCounts tasks,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String to) {}
