/** The list of jobs, a job's page, and what can be done there. */
@NullMarked
package dev.candor.web.jobs;

import org.jspecify.annotations.NullMarked;
