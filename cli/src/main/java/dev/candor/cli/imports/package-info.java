/** The command that translates other schedulers' files. */
@NullMarked
package dev.candor.cli.imports;

import org.jspecify.annotations.NullMarked;
