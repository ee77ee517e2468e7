"""What every other part uses: arrays, errors, jobs, wording, intervals and causes."""
