package dev.candor.kubernetes.mirror;

import dev.candor.kubernetes.logs.LogCopies;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.loop.Orchestrator;
import dev.candor.store.Store;
import java.util.function.BooleanSupplier;

/**
 * What the server lends to each mirror.
 *
 * @param leads nothing may be changed outside unless this holds
 */
public record Host(
    DecisionLoop loop,
    Store store,
    LogCopies logs,
    Orchestrator.LogKeeper keeper,
    BooleanSupplier leads) {}
