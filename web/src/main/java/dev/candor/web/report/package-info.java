/** The one-file report of a simulation or a replay. */
@NullMarked
package dev.candor.web.report;

import org.jspecify.annotations.NullMarked;
