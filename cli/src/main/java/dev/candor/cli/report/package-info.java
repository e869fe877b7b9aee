/** What the reports on a period share: their flags, and CSV. */
@NullMarked
package dev.candor.cli.report;

import org.jspecify.annotations.NullMarked;
