/** Steps, between their clients and the agents. */
@NullMarked
package dev.candor.server.steps;

import org.jspecify.annotations.NullMarked;
