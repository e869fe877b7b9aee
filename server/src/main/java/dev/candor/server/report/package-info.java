/** Logs and metrics, both derived from committed events. */
@NullMarked
package dev.candor.server.report;

import org.jspecify.annotations.NullMarked;
