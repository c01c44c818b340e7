"""The environments in the forms that training and evaluation frameworks take."""
