"""An agent of your own, which puts emails in lower case.

dataops eval --agent examples.own_agent:lower_emails --task easy_format_standardization
"""


def lower_emails(observation):
    for record in observation["records"]:
        if record["email"] != record["email"].lower():
            return {
                "action_type": "fix_field",
                "record_id": record["id"],
                "field_name": "email",
                "new_value": record["email"].lower(),
            }
    return {"action_type": "submit"}
