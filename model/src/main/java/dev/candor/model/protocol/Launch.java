package dev.candor.model.protocol;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.job.OnDisconnect;
import dev.candor.model.job.Submitter;
import dev.candor.model.resource.Resources;
import dev.candor.model.task.Warn;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * An order to run an attempt. It may be repeated; the id makes that harmless.
 *
 * @param submitter with no folder, the task runs in a scratch folder
 * @param env the job's variables and Candor's own, but for those that only the node knows
 * @param workdir a relative one starts from the submitter's folder
 * @param timeLimitMillis counted and enforced by the agent, so that it holds while the server is
 *     away
 * @param cleanEnv whether only the umask and limits of the submitter's inheritance apply
 * @param output the file for all that it writes; a relative one starts from its folder
 */
public record Launch(
    AttemptId id,
    Submitter submitter,
    List<String> command,
    SortedMap<String, String> env,
    @Nullable String workdir,
    Resources resources,
    List<Integer> devices,
    @Nullable Long timeLimitMillis,
    long graceMillis,
    @Nullable String image,
    OnDisconnect onDisconnect,
    boolean cleanEnv,
    @Nullable String output,
    @Nullable Warn warn) {}
