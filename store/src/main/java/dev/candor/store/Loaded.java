package dev.candor.store;

import dev.candor.model.api.ConfigView;
import dev.candor.model.state.LiveState;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a server starts from.
 *
 * @param epoch higher than that of any earlier load
 * @param identities for each node's name, the hash of the identity that it is bound to
 * @param promisedMillis the latest {@link Write.TimeoutPromised}, or 0
 * @param whereabouts the latest {@link Write.Settled}
 * @param clock the latest {@link Write.ClockSet}
 * @param damaged the live jobs that could not be read, and for which the state has stand-ins
 */
public record Loaded(
    String cluster,
    long epoch,
    LiveState state,
    ConfigView config,
    List<StoredToken> tokens,
    Map<String, String> identities,
    long promisedMillis,
    Inherited inherited,
    @Nullable String whereabouts,
    @Nullable StoredClock clock,
    List<Long> damaged) {}
