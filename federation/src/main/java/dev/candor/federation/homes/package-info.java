/** Brings each job file to one cluster, once. */
@NullMarked
package dev.candor.federation.homes;

import org.jspecify.annotations.NullMarked;
