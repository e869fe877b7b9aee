/** What a simulation adds up to. */
@NullMarked
package dev.candor.simulator.report;

import org.jspecify.annotations.NullMarked;
