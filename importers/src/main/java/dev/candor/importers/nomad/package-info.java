/** Nomad's jobs, in JSON. */
@NullMarked
package dev.candor.importers.nomad;

import org.jspecify.annotations.NullMarked;
