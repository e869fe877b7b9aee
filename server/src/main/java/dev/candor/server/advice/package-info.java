/** Forecasts and dry runs, kept from holding up scheduling. */
@NullMarked
package dev.candor.server.advice;

import org.jspecify.annotations.NullMarked;
