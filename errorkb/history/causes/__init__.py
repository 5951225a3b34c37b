"""One module for each kind of cause. Each words its answer and its fixes."""
