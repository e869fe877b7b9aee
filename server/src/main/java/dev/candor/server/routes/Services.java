package dev.candor.server.routes;

import dev.candor.server.access.Tokens;
import dev.candor.server.advice.Advisers;
import dev.candor.server.agents.Connections;
import dev.candor.server.intake.Intake;
import dev.candor.server.lead.Leadership;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.output.OutputCopier;
import dev.candor.server.standby.Standby;
import dev.candor.server.steps.OpenSteps;
import dev.candor.server.time.ClusterClock;
import dev.candor.store.Store;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;

/** What the routes work with. They only read the store: changes go through the loop. */
public record Services(
    DecisionLoop loop,
    Store store,
    Leadership leadership,
    Standby standby,
    Intake intake,
    Tokens tokens,
    Connections connections,
    OutputCopier copier,
    JobEndWaiters endings,
    OpenSteps steps,
    Advisers advisers,
    PrometheusMeterRegistry registry,
    ClusterClock clock) {}
