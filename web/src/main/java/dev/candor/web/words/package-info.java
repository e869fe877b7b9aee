/** Codes, amounts, times and links as the pages show them. */
@NullMarked
package dev.candor.web.words;

import org.jspecify.annotations.NullMarked;
