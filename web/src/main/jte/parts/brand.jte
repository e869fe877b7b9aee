<svg class="logo" viewBox="0 0 16 16" aria-hidden="true"><path d="M4 4.5h8M4 8h3.5M4 11.5h8"/></svg>Candor
