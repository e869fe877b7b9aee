package dev.candor.model.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.resource.Resources;
import org.jspecify.annotations.Nullable;

/**
 * How one user stands in one leaf.
 *
 * @param share the user's present dominant share of the cluster, from 0 to 1
 * @param standing that plus the mean past share; lower goes first
 * @param liveJobs those that run or wait
 * @param cluster given by a federation's router only
 */
public record StandingView(
    String queue,
    String user,
    Resources used,
    double share,
    double standing,
    int runningJobs,
    int liveJobs,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String cluster) {}
