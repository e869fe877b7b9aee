/** What a simulation plays: scenario files and workload logs. */
@NullMarked
package dev.candor.simulator.scenario;

import org.jspecify.annotations.NullMarked;
