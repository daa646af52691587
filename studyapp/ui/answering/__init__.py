"""An input for each kind of question and one view of its marks, for both study and tests."""
